// The search for good bins, in single precision: restarts and swaps on a
// sample, and then the best of them on samples that grow fourfold up to the
// whole table.

#ifndef SCOREQUANT_PARTITION_SEARCH_H_
#define SCOREQUANT_PARTITION_SEARCH_H_

#include <cstdint>
#include <vector>

#include "numerics/context.h"
#include "partition/cloud.h"
#include "partition/descent.h"
#include "partition/frame.h"
#include "partition/request.h"
#include "partition/work_rows.h"

namespace scorequant {

// Collective.
class Search {
 public:
  Search(Context& context, const WorkRows& rows, const Frame& frame,
         const FitRequest& request);

  // Layouts that are ready for the whole table, best first. There are none if
  // every start was singular.
  std::vector<Layout> FindLayouts(const Objective& objective);

  // Descends on the whole table, takes the steps off `steps_left`, and returns
  // a label for each row.
  Buffer<int32_t> Converge(const Objective& objective, Layout& layout,
                           int64_t& steps_left);

  // The multiply-adds in a scan of the whole table, roughly.
  double table_work() const { return Work(total_rows_); }

 private:
  double Work(int64_t rows) const;
  const Cloud& start_cloud() const;
  Layout Start(Context& context, const Objective& objective,
               int64_t number) const;
  void Swap(Context& context, const Objective& objective, Layout& best) const;
  void Refine(Context& context, const Cloud& cloud, const Objective& objective,
              int64_t steps, Layout& layout) const;

  Context& context_;
  const Frame& frame_;
  const FitRequest& request_;
  int64_t total_rows_;
  // The whole table first. The last is on every rank, unless it is the first.
  std::vector<Cloud> levels_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_SEARCH_H_
