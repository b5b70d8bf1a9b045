sleet_pytest(test_soak.py RELEASE_ONLY)
