// Messages and the progress bar, on standard error.

#ifndef SCOREQUANT_TOOLS_CLI_CONSOLE_H_
#define SCOREQUANT_TOOLS_CLI_CONSOLE_H_

#include <chrono>
#include <exception>
#include <set>
#include <string>
#include <string_view>

#include "api.h"

namespace scorequant::cli {

// In the user's terms.
std::string MessageOf(const std::exception& error);

class Console {
 public:
  enum class Voice { kSilent, kQuiet, kNormal, kVerbose };

  explicit Console(Voice voice);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { ClearBar(); }

  // Each note is shown once, however often the rows are read.
  void Note(const std::string& text);
  void Warn(std::string_view code, std::string_view text);
  void Log(std::string_view text);
  void Print(std::string_view lines);

  // Draws only on a terminal, and only once the work has taken a while.
  void Progress(std::string_view stage, double fraction);
  void ClearBar();

  // Sends the library's progress and log here.
  void Attach(api::Options& options);

 private:
  Voice voice_;
  bool draws_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_drawing_;
  std::set<std::string> notes_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_CONSOLE_H_
