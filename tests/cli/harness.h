// Runs the real program, each test in a folder of its own.

#ifndef SCOREQUANT_TESTS_CLI_HARNESS_H_
#define SCOREQUANT_TESTS_CLI_HARNESS_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/sample.h"

namespace scorequant::test {

struct Outcome {
  // The part of the JSON in `out` at a pointer such as "/fit/retention".
  double Number(const std::string& pointer) const;
  std::vector<double> Numbers(const std::string& pointer) const;
  std::string String(const std::string& pointer) const;
  std::string Json(const std::string& pointer) const;  // "" if it is absent.

  int status = 0;
  std::string out;
  std::string err;
};

class CommandTest : public testing::Test {
 protected:
  CommandTest();
  ~CommandTest() override;

  // A shell script, with the program on its path.
  Outcome Shell(const std::string& script) const;

  // These run "scorequant ARGUMENTS" and check the exit status.
  Outcome Done(const std::string& arguments) const;
  std::string Refused(const std::string& arguments, int status = 1) const;

  void Write(const std::string& name, const std::string& bytes) const;
  std::string Read(const std::string& name) const;
  std::vector<std::string> Files() const;

  // With columns a, b, ... and w if it has weights, then any `labels` as "old".
  void WriteSample(const std::string& name, const Sample& sample,
                   const Bins& labels = {}) const;

  // The three-Gaussian mixture's exact posteriors p_lo, p_mid and p_hi, with
  // each event's class by name in "kind" and its exact scores in t0 and t1.
  void WriteMixture(const std::string& name) const;

  Bins ReadLabels(const std::string& name) const;

  // A column of a plain CSV file.
  std::vector<double> ReadColumn(const std::string& name,
                                 const std::string& column) const;

  std::filesystem::path folder_;
};

inline const std::string kMixtureFlags =
    " --posteriors p_lo,p_mid,p_hi --priors 5,3,2 --fractions 0.5,0.3,0.2 ";

// A .npy file of version 1 with this dictionary.
std::string NpyBytes(const std::string& dictionary, const std::string& data);

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()),
          values.size() * sizeof(T)};
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_CLI_HARNESS_H_
