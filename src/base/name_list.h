#pragma once

struct name_list {
    int count;
    const char *names[24];
};
