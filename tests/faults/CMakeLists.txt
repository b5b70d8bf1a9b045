# Sanitizers run the files in which they have something to find: threads, and recovery from errors.
sleet_pytest(test_forks.py test_lost_leases.py test_lost_messages.py test_outages.py
             test_reopening.py test_rollbacks.py)
if(NOT SLEET_SANITIZE STREQUAL "thread")
  sleet_pytest(test_bare_hosts.py test_local_state.py test_unknown_names.py)
endif()
if(NOT SLEET_SANITIZE MATCHES "address")
  sleet_pytest(test_rates.py)
endif()
sleet_pytest(test_failing_system_calls.py test_forgetful_postgres.py test_forgetful_redis.py
             test_good_guest.py test_many_processes.py test_stamp_periods.py test_wrong_clocks.py
             RELEASE_ONLY)
