// Hard lower limits on what each bin holds.

#ifndef SCOREQUANT_PARTITION_FLOORS_H_
#define SCOREQUANT_PARTITION_FLOORS_H_

namespace scorequant {

// What the floors look at in a bin, or in one row. Weights are scaled and keep
// their signs.
struct Occupancy {
  Occupancy& operator+=(const Occupancy& other) {
    rows += other.rows;
    weight += other.weight;
    squared_weight += other.squared_weight;
    net_weight += other.net_weight;
    return *this;
  }
  Occupancy& operator-=(const Occupancy& other) {
    rows -= other.rows;
    weight -= other.weight;
    squared_weight -= other.squared_weight;
    net_weight -= other.net_weight;
    return *this;
  }

  // Of the rows in the group that the floors count.
  double rows = 0;
  double weight = 0;
  double squared_weight = 0;
  // Of all rows. With signed weights it must be positive.
  double net_weight = 0;
};

struct Floors {
  // Sums that equal a floor but for rounding meet it.
  static constexpr double kRounding = 1e-12;

  bool MetBy(const Occupancy& bin) const {
    constexpr double kSlack = 1 - kRounding;
    return bin.rows >= rows && bin.net_weight > 0 &&
           (weight == 0 || bin.weight >= weight * kSlack) &&
           (effective_rows == 0 ||
            (bin.rows > 0 && bin.weight > 0 &&
             bin.weight * bin.weight >=
                 effective_rows * bin.squared_weight * kSlack));
  }

  bool any() const { return rows > 0 || weight > 0 || effective_rows > 0; }

  double rows = 0;
  double weight = 0;
  double effective_rows = 0;
};

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_FLOORS_H_
