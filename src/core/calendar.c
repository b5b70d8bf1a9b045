/* libc's gmtime_r takes a lock that a forked child may inherit held, and obeys TZ's leap seconds.
 */
#include "core/calendar.h"

#define SECONDS_PER_DAY 86400
#define DAYS_PER_400_YEARS 146097

static const int64_t unit_seconds[UNIT_COUNT] = {
    [UNIT_DAY] = SECONDS_PER_DAY, [UNIT_HOUR] = 3600, [UNIT_MINUTE] = 60, [UNIT_SECOND] = 1};

static int64_t leap_days_before(int64_t year)
{
    return floor_div(year - 1, 4) - floor_div(year - 1, 100) + floor_div(year - 1, 400);
}

/* From 1970-01-01 to the first of a month; month 13 is the next January. */
static int64_t days_until(int64_t year, int64_t month)
{
    static const int64_t before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    return (year - 1970) * 365 + leap_days_before(year + (month > 2)) - leap_days_before(1970) +
           before[month - 1];
}

struct civil civil_from_seconds(int64_t seconds)
{
    int64_t days = floor_div(seconds, SECONDS_PER_DAY);
    int64_t of_day = seconds - days * SECONDS_PER_DAY;
    int64_t year = 1971 + floor_div(days * 400, DAYS_PER_400_YEARS);
    while (days_until(year, 1) > days)
        year--;
    int64_t month = (days - days_until(year, 1)) / 31 + 1;
    while (month < 12 && days_until(year, month + 1) <= days)
        month++;
    return (struct civil){{year, month, days - days_until(year, month) + 1, of_day / 3600,
                           of_day / 60 % 60, of_day % 60}};
}

int64_t civil_to_seconds(const struct civil *civil)
{
    const int64_t *part = civil->part;
    int64_t days = days_until(part[UNIT_YEAR], part[UNIT_MONTH]) + part[UNIT_DAY] - 1;
    return days * SECONDS_PER_DAY + part[UNIT_HOUR] * 3600 + part[UNIT_MINUTE] * 60 +
           part[UNIT_SECOND];
}

bool civil_exists(const struct civil *civil)
{
    const int64_t *part = civil->part;
    int64_t year = part[UNIT_YEAR];
    int64_t month = part[UNIT_MONTH];
    return month >= 1 && month <= 12 && part[UNIT_DAY] >= 1 &&
           part[UNIT_DAY] <= days_until(year, month + 1) - days_until(year, month) &&
           part[UNIT_HOUR] < 24 && part[UNIT_MINUTE] < 60 && part[UNIT_SECOND] < 60;
}

int64_t period_at(enum unit unit, int64_t seconds)
{
    if (unit >= UNIT_DAY)
        return floor_div(seconds, unit_seconds[unit]);
    struct civil civil = civil_from_seconds(seconds);
    int64_t years = civil.part[UNIT_YEAR] - 1970;
    return unit == UNIT_YEAR ? years : years * 12 + civil.part[UNIT_MONTH] - 1;
}

int64_t period_start(enum unit unit, int64_t period)
{
    if (unit >= UNIT_DAY)
        return period * unit_seconds[unit];
    int64_t months = unit == UNIT_YEAR ? period * 12 : period;
    int64_t years = floor_div(months, 12);
    return days_until(1970 + years, months - years * 12 + 1) * SECONDS_PER_DAY;
}

const char *unit_name(enum unit unit)
{
    static const char *const names[] = {"year", "month", "day", "hour", "minute", "second"};
    return names[unit];
}
