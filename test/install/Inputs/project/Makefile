-include config.mk

check: check.o libcipher.a

libcipher.a: cipher.o
	$(AR) rcs $@ $^
