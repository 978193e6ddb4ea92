#include "html/cells.h"

#include <cmath>

namespace scorequant::cli::html {
namespace {

Point Between(Point from, Point to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

// The part of a convex polygon where excess(point), which is affine, is <= 0.
Points Clipped(const Points& polygon, const auto& excess) {
  Points kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Point from = polygon[i], to = polygon[(i + 1) % polygon.size()];
    const double before = excess(from), after = excess(to);
    if (before <= 0) kept.push_back(from);
    if ((before <= 0) != (after <= 0)) {
      kept.push_back(Between(from, to, before / (before - after)));
    }
  }
  return kept;
}

// A straight edge bends on a compressed axis: halve it until the pieces are
// short.
void Trace(const Plot& plot, Point from, Point to, int halvings,
           Points& outline) {
  const Point a = plot.At(from.x, from.y), b = plot.At(to.x, to.y);
  const double across = std::abs(a.x - b.x), down = std::abs(a.y - b.y);
  if (halvings == 0 || across < 0.5 || down < 0.5 || across + down < 14) {
    outline.push_back(b);
    return;
  }
  const Point middle = Between(from, to, 0.5);
  Trace(plot, from, middle, halvings - 1, outline);
  Trace(plot, middle, to, halvings - 1, outline);
}

}  // namespace

std::vector<Points> CellOutlines(const api::Report& rule, const Plot& plot) {
  const std::vector<double> anchor = rule.Doubles("anchor");
  const std::vector<double> offsets = rule.Doubles("offsets");
  const std::vector<std::vector<double>> slopes = rule.Matrix("slopes");
  const Axis &x = plot.x_axis(), &y = plot.y_axis();
  const int halvings = x.compressed() || y.compressed() ? 50 : 0;

  std::vector<Points> outlines(offsets.size());
  for (size_t b = 0; b < offsets.size(); ++b) {
    Points cell = {{x.Value(0), y.Value(0)},
                   {x.Value(1), y.Value(0)},
                   {x.Value(1), y.Value(1)},
                   {x.Value(0), y.Value(1)}};
    for (size_t c = 0; c < offsets.size(); ++c) {
      cell = Clipped(cell, [&](Point point) {
        return offsets[b] - offsets[c] +
               (slopes[b][0] - slopes[c][0]) * (point.x - anchor[0]) +
               (slopes[b][1] - slopes[c][1]) * (point.y - anchor[1]);
      });
    }
    for (size_t i = 0; i < cell.size(); ++i) {
      Trace(plot, cell[i], cell[(i + 1) % cell.size()], halvings, outlines[b]);
    }
  }
  return outlines;
}

}  // namespace scorequant::cli::html
