# The SQLite extension. It needs only headers: the program that loads it supplies SQLite.

sleet_feature(SQLITE "the SQLite extension" sqlite3>=3.31)
if(NOT SLEET_HAVE_SQLITE)
  return()
endif()

add_library(sleet_sqlite MODULE extension.c)
target_include_directories(sleet_sqlite SYSTEM PRIVATE ${SQLITE_INCLUDE_DIRS})
target_link_libraries(sleet_sqlite PRIVATE sleet_static)
# nodelete: SQLite unloads it with each connection, but the library's state is the process's.
target_link_options(sleet_sqlite PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(sleet_sqlite PROPERTIES PREFIX "" OUTPUT_NAME sleet)
install(TARGETS sleet_sqlite DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT sqlite)
