lib_LTLIBRARIES = libcipher.la
libcipher_la_SOURCES = cipher.c
check_PROGRAMS = check-c throw
check_c_SOURCES = check.c
throw_SOURCES = throw.cpp
LDADD = libcipher.la
TESTS = $(check_PROGRAMS)
