/* Usage: COUNT OPTION...  Takes COUNT IDs as text, one a call, for strace to watch. */
#include "generators.h"

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    sleet *generator = open_generator(argv + 2);
    char text[SLEET_TEXT_SIZE];
    sleet_error err;
    for (long long left = strtoll(argv[1], NULL, 10); left > 0; left--)
        require(sleet_next_text(generator, text, sizeof text, &err) == 0, &err);
    sleet_close(generator);
    return 0;
}
