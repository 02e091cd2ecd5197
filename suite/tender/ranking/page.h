/* ranking.html: the choice on two printed pages, for whoever signs. */
#pragma once

#include "suite/tender/ranking/verdict.h"

bool ranking_page_write(const struct verdict *verdict, const char *folder, const char *format,
                        struct error *warning, struct error *error);
