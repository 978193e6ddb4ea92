// The rows of the MPI tests, and the judge of what the ranks make of them.
//
//   mpi_rows write                        rows.bin, and part0.npy to part3.npy
//   mpi_rows judge LABELS RULE RETENTION  for the joined rows

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <iterator>

#include "support/fitted.h"
#include "support/oracle.h"

namespace scorequant::test {
namespace {

constexpr int kJudgedBins = 5;
constexpr std::array<int64_t, 5> kPartBounds = {0, 3, 9000, 80000, 110000};

// Two skewed columns, sorted by the first.
Sample JoinedRows() {
  Sample sample = GaussianSample(kPartBounds.back(), 2, 11);
  std::vector<std::pair<double, double>> rows(sample.rows());
  for (int64_t i = 0; i < sample.rows(); ++i) {
    const double x = sample.at(i, 0);
    rows[i] = {x, sample.at(i, 1) + 0.4 * (x * x - 1)};
  }
  std::ranges::sort(rows);
  for (int64_t i = 0; i < sample.rows(); ++i) {
    std::tie(sample.at(i, 0), sample.at(i, 1)) = rows[i];
  }
  return sample;
}

// Each row is its two scores and its weight.
void WriteRows(const Sample& sample, int64_t begin, int64_t end,
               std::ofstream& file) {
  for (int64_t i = begin; i < end; ++i) {
    const std::array row = {sample.at(i, 0), sample.at(i, 1), sample.weight(i)};
    file.write(reinterpret_cast<const char*>(row.data()), sizeof row);
  }
}

void WriteFiles(const Sample& sample) {
  std::ofstream whole("rows.bin", std::ios::binary);
  WriteRows(sample, 0, sample.rows(), whole);
  for (size_t k = 0; k + 1 < kPartBounds.size(); ++k) {
    std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (" +
                         std::to_string(kPartBounds[k + 1] - kPartBounds[k]) +
                         ", 3), }";
    header.resize(117, ' ');
    std::ofstream part("part" + std::to_string(k) + ".npy", std::ios::binary);
    part << "\x93NUMPY\x01" << '\0' << char{118} << '\0' << header << '\n';
    WriteRows(sample, kPartBounds[k], kPartBounds[k + 1], part);
  }
}

bool Judge(const Sample& sample, const char* labels_path, const char* rule_path,
           double reported) {
  std::ifstream file(labels_path);
  const Bins labels(std::istream_iterator<int32_t>(file), {});
  Bins predicted(sample.rows());
  api::Check(sq_rule_predict, api::Make<api::Rule>(sq_rule_load, rule_path),
             sample.scores.data(), sample.rows(), 2, 2, 1, nullptr,
             predicted.data());
  if (labels != predicted) throw std::runtime_error("not the rule's labels");

  const double retention = OracleRetention(sample, labels, kJudgedBins);
  const double gain = OracleBestGain(sample, labels, kJudgedBins);
  const double alone = Fitted(sample, kJudgedBins).retention();
  std::cout << "retention " << retention << ", reported " << reported
            << ", in one process " << alone << "; best gain " << gain << '\n';
  return std::abs(retention - reported) < 1e-9 &&
         std::abs(retention - alone) <= 0.002 && gain <= 1e-10;
}

}  // namespace
}  // namespace scorequant::test

int main(int argc, char** argv) try {
  namespace test = scorequant::test;
  const test::Sample sample = test::JoinedRows();
  if (argc == 5 && std::string_view(argv[1]) == "judge") {
    return test::Judge(sample, argv[2], argv[3], std::stod(argv[4])) ? 0 : 1;
  }
  if (argc != 2 || std::string_view(argv[1]) != "write") return 2;
  test::WriteFiles(sample);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
