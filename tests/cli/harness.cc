#include "harness.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace scorequant::test {
namespace {

nlohmann::json PartOf(const std::string& text, const std::string& pointer) {
  return nlohmann::json::parse(text).at(nlohmann::json::json_pointer(pointer));
}

std::vector<std::string> SplitAtCommas(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream text(line);
  for (std::string cell; std::getline(text, cell, ',');) cells.push_back(cell);
  return cells;
}

}  // namespace

double Outcome::Number(const std::string& pointer) const {
  return PartOf(out, pointer);
}

std::vector<double> Outcome::Numbers(const std::string& pointer) const {
  return PartOf(out, pointer);
}

std::string Outcome::String(const std::string& pointer) const {
  return PartOf(out, pointer);
}

std::string Outcome::Json(const std::string& pointer) const {
  const bool present = nlohmann::json::parse(out).contains(
      nlohmann::json::json_pointer(pointer));
  return present ? PartOf(out, pointer).dump() : "";
}

CommandTest::CommandTest() {
  std::string path = std::filesystem::temp_directory_path() / "cli_testXXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    throw std::runtime_error("no folder " + path);
  folder_ = std::filesystem::path(path) / "work";
  std::filesystem::create_directory(folder_);
}

CommandTest::~CommandTest() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_.parent_path(), ignored);
}

Outcome CommandTest::Shell(const std::string& script) const {
  const int status =
      std::system(("cd '" + folder_.string() +
                   "' && PATH='" SCOREQUANT_COMMAND_DIR "':$PATH && {\n" +
                   script + "\n} </dev/null >../out 2>../err")
                      .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Read("../out"),
          Read("../err")};
}

Outcome CommandTest::Done(const std::string& arguments) const {
  Outcome outcome = Shell("scorequant " + arguments);
  EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.err;
  return outcome;
}

std::string CommandTest::Refused(const std::string& arguments,
                                 int status) const {
  const Outcome outcome = Shell("scorequant " + arguments);
  EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.err;
  EXPECT_EQ(outcome.out, "") << arguments;
  return outcome.err;
}

void CommandTest::Write(const std::string& name,
                        const std::string& bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

std::string CommandTest::Read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string> CommandTest::Files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

void CommandTest::WriteSample(const std::string& name, const Sample& sample,
                              const Bins& labels) const {
  std::ofstream file(folder_ / name);
  file.precision(17);
  for (int j = 0; j < sample.columns; ++j) {
    file << (j == 0 ? "" : ",") << static_cast<char>('a' + j);
  }
  file << (sample.weights.empty() ? "" : ",w")
       << (labels.empty() ? "\n" : ",old\n");
  for (int64_t i = 0; i < sample.rows(); ++i) {
    for (int j = 0; j < sample.columns; ++j)
      file << (j == 0 ? "" : ",") << sample.at(i, j);
    if (!sample.weights.empty()) file << "," << sample.weights[i];
    if (!labels.empty()) file << "," << labels[i];
    file << "\n";
  }
}

void CommandTest::WriteMixture(const std::string& name) const {
  constexpr std::array kKinds = {"lo", "mid", "hi"};
  const Csv events = ReadTestData("mixture_events.csv");
  const Sample scores = MixtureScores();
  std::ofstream file(folder_ / name);
  file.precision(17);
  file << "p_lo,p_mid,p_hi,kind,t0,t1\n";
  for (int64_t i = 0; i < scores.rows(); ++i) {
    const auto density = [x = events.rows[i][0]](double mean, double width) {
      return std::exp(-std::pow((x - mean) / width, 2) / 2) / width;
    };
    const std::array parts = {0.5 * density(-1.6, 0.8), 0.3 * density(0, 0.6),
                              0.2 * density(1.9, 0.9)};
    for (const double part : parts)
      file << part / (parts[0] + parts[1] + parts[2]) << ",";
    file << kKinds.at(static_cast<size_t>(events.rows[i][1])) << ","
         << scores.at(i, 0) << "," << scores.at(i, 1) << "\n";
  }
}

Bins CommandTest::ReadLabels(const std::string& name) const {
  const std::vector<double> bins = ReadColumn(name, "bin");
  return {bins.begin(), bins.end()};
}

std::vector<double> CommandTest::ReadColumn(const std::string& name,
                                            const std::string& column) const {
  std::ifstream file(folder_ / name);
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> names = SplitAtCommas(line);
  const size_t at = std::ranges::find(names, column) - names.begin();
  std::vector<double> values;
  while (std::getline(file, line)) {
    values.push_back(std::strtod(SplitAtCommas(line).at(at).c_str(), nullptr));
  }
  return values;
}

std::string NpyBytes(const std::string& dictionary, const std::string& data) {
  const std::string header = dictionary + "\n";
  return std::string("\x93NUMPY\x01\x00", 8) +
         static_cast<char>(header.size()) + '\0' + header + data;
}

}  // namespace scorequant::test
