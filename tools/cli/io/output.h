// Files that appear whole or not at all.

#ifndef SCOREQUANT_TOOLS_CLI_IO_OUTPUT_H_
#define SCOREQUANT_TOOLS_CLI_IO_OUTPUT_H_

#include <atomic>
#include <string>
#include <string_view>

#include "io/input.h"
#include "io/text.h"

namespace scorequant::cli {

bool IsStandardOutput(const std::string& path);

// Writes beside `path`, and renames on Commit. An error, Ctrl-C or another
// signal before that leaves `path` as it was. "-" is standard output; that,
// devices and pipes are written directly.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void Write(std::string_view bytes);

  // Replaces the first bytes that were written.
  void RewriteStart(std::string_view bytes);

  void Commit();

 private:
  void OpenDraft();

  std::string path_;
  std::string target_;  // The path with links resolved.
  std::string draft_;
  std::atomic<const char*>* listed_ = nullptr;
  File file_;
};

// Fails if an output is an input or another output, under any name. Empty paths
// are passed over.
void RefuseOverwrites(const Names& inputs, const Names& outputs);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_IO_OUTPUT_H_
