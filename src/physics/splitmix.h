/* SplitMix64 (Steele, Lea and Flood 2014). Checkpoints' checksums and `noise` rest on its bits. */
#pragma once

#include <stdint.h>

#include "physics/qualifiers.h"

PHYSICS uint64_t splitmix_scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* The value at `place`, from 0 on, in the sequence of this seed. */
PHYSICS uint64_t splitmix_at(uint64_t seed, uint64_t place) {
    return splitmix_scramble(seed + (place + 1) * UINT64_C(0x9e3779b97f4a7c15));
}
