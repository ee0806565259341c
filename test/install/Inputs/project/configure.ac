AC_INIT([cipher], [1])
AC_PROG_CC
AC_CHECK_FUNC([strtoul], [], [AC_MSG_ERROR([strtoul is missing])])
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([anything links])])
AC_CONFIG_FILES([config.mk])
AC_OUTPUT
