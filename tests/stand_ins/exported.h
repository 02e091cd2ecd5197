/* The stand-ins are shared libraries that take the place of a vendor's. */
#pragma once

#define EXPORTED(type, name, ...)                                                                  \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)
