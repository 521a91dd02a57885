#pragma once

#define CFDSIM_VERSION "0.2.0"
