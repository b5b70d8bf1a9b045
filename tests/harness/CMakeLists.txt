add_executable(test-actor actor/main.c actor/flow.c)
target_link_libraries(test-actor PRIVATE sleet Threads::Threads)
