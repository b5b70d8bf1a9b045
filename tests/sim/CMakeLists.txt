add_library(memory_store STATIC memory_store.c memory_lease.c memory_stamp.c)
target_include_directories(memory_store PUBLIC .. ../../src ../../include)
# Operations have the signatures of store.h, and in memory most need no deadline.
target_compile_options(memory_store PUBLIC -Wno-unused-parameter)

add_library(simulation OBJECT chance.c fiber.c id_set.c link.c machine.c message.c process.c
                              promises.c scenario.c scheduler.c storm.c world.c)
target_link_libraries(simulation PUBLIC memory_store)
target_link_options(simulation PUBLIC LINKER:--wrap=pthread_mutex_lock,--wrap=pthread_mutex_unlock)

add_executable(simulate simulate.c)
add_executable(test-simulation simulation_test.c)
foreach(program simulate test-simulation)
  target_link_libraries(${program} PRIVATE simulation sleet_objects)
endforeach()

# The arguments: how many seeds, and how many must repeat an ID with each rule taken out.
if(SLEET_SANITIZE STREQUAL "thread")
  set(effort 32 0)
elseif(SLEET_SANITIZE OR CMAKE_CROSSCOMPILING)
  set(effort 160 0)
else()
  set(effort 1000 3)
endif()
add_test(NAME simulation COMMAND test-simulation ${effort})
set_tests_properties(simulation PROPERTIES LABELS c TIMEOUT 240)
