#pragma once
#include <cstdio>
#include <cstdlib>
#include <ctime>
#define TUNE(name, value)                                             \
  ([] {                                                               \
    static const double v =                                           \
        std::getenv(#name) ? std::atof(std::getenv(#name)) : (value); \
    return v;                                                         \
  }())
namespace scorequant {
inline double g_scans[12], g_rows[12], g_narrow;
inline void Stat(int depth, double rows, bool narrow) {
  if (!TUNE(TRACE, 0)) return;
  g_scans[depth]++;
  g_rows[depth] += rows;
  g_narrow += narrow ? rows : 0;
}
inline void Mark(const char* what, double a = 0, double b = 0) {
  if (!TUNE(TRACE, 0)) return;
  static double last;
  double now = 1e3 * std::clock() / CLOCKS_PER_SEC;
  std::fprintf(stderr, "%-10s %8.1f ms  %.6f %g |", what, now - last, a, b);
  last = now;
  for (int i = 0; i < 12; ++i) {
    if (g_scans[i] > 0)
      std::fprintf(stderr, " %g/%.1fM", g_scans[i], g_rows[i] / 1e6);
    g_scans[i] = g_rows[i] = 0;
  }
  std::fprintf(stderr, " narrow %.1fM\n", g_narrow / 1e6);
  g_narrow = 0;
}
}  // namespace scorequant
