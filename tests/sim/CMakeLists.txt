add_library(memory_store STATIC memory_store.c memory_lease.c memory_stamp.c)
target_include_directories(memory_store PUBLIC .. ../../src ../../include)
# Operations have the signatures of store.h, and in memory most need no deadline.
target_compile_options(memory_store PUBLIC -Wno-unused-parameter)
