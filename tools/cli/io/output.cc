#include "io/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>

#include "files/linux_calls.h"
#include "io/error.h"
#include "io/number.h"
#include "io/python_table.h"

namespace scorequant::cli {
namespace {

namespace fs = std::filesystem;

// The files that a signal must remove. A design has one for each channel.
std::array<std::atomic<const char*>, 1024> drafts;

void RemoveDraftsAndDie(int number) {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// A signal that is ignored, as under nohup, or that has a handler stays so.
void CatchFatalSignals() {
  constexpr std::array kHarmless = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN,
                                    SIGTTOU, SIGURG,  SIGWINCH};
  for (int number = 1; number <= SIGRTMAX; ++number) {
    struct sigaction action {};
    if (std::ranges::count(kHarmless, number) == 0 &&
        sigaction(number, nullptr, &action) == 0 &&
        action.sa_handler == SIG_DFL) {
      std::signal(number, RemoveDraftsAndDie);
    }
  }
}

std::atomic<const char*>* FreeDraftEntry() {
  for (auto& draft : drafts) {
    if (draft.load() == nullptr) return &draft;
  }
  Fail("too many outputs at once");
}

// The system's own name for it, if `path` names some process's descriptor.
std::optional<fs::path> DescriptorEntry(const std::string& path) {
  for (const fs::path& step : LinkChain(path == "-" ? "/dev/stdout" : path)) {
    std::error_code missing;
    const fs::path folder = fs::canonical(step.parent_path(), missing);
    if (ListsDescriptors(folder)) return folder / step.filename();
  }
  return std::nullopt;
}

std::optional<int> OwnDescriptor(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  const auto entry = DescriptorEntry(path);
  if (!entry || !ListsOwnDescriptors(entry->parent_path())) return std::nullopt;
  return ParsePlain<int>(entry->filename().native());
}

bool IsDirect(const std::string& path) {
  std::error_code missing;
  return OwnDescriptor(path) || DescriptorEntry(path) ||
         (fs::exists(path, missing) && !fs::is_regular_file(path, missing));
}

bool SameRegularFile(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::is_regular_file(a, missing) && fs::equivalent(a, b, missing);
}

std::string OutputFile(const std::string& path) {
  return path == "-" ? "/dev/stdout" : path;
}

bool SameOutput(const std::string& a, const std::string& b) {
  if (a == "/dev/null" || b == "/dev/null") return false;
  if (OwnDescriptor(a) && OwnDescriptor(b)) {
    return OwnDescriptor(a) == OwnDescriptor(b);
  }
  const auto resolved = [](const std::string& path) {
    std::error_code unknown;
    const fs::path last = fs::absolute(LinkChain(path).back());
    const fs::path plain = fs::weakly_canonical(last, unknown);
    return unknown ? last : plain;
  };
  return SameRegularFile(OutputFile(a), OutputFile(b)) ||
         (a != "-" && b != "-" && resolved(a) == resolved(b));
}

void Writing(const std::string& name, const auto& step) {
  try {
    step();
  } catch (const WriteError& error) {
    Fail("cannot write ", name, ": ", error.what());
  }
}

}  // namespace

bool IsStandardOutput(const std::string& path) {
  return OwnDescriptor(path) == STDOUT_FILENO;
}

Output::Output(const std::string& path)
    : name_(IsStandardOutput(path) ? "standard output" : path) {
  if (const auto own = OwnDescriptor(path)) {
    descriptor_ = fcntl(*own, F_DUPFD_CLOEXEC, 0);
  } else if (IsDirect(path)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    CatchFatalSignals();
    Writing(name_, [&] {
      descriptor_ = draft_.emplace(path.c_str(), FreeDraftEntry()).descriptor();
    });
  }
  if (descriptor_ < 0) FailSystem("cannot write ", name_);
}

Output::~Output() {
  if (direct()) close(descriptor_);
}

void Output::Write(std::string_view bytes) {
  Writing(name_, [&] { WriteAll(descriptor_, bytes); });
}

void Output::RewriteStart(std::string_view bytes) {
  if (lseek(descriptor_, 0, SEEK_SET) != 0) FailSystem("cannot write ", name_);
  Write(bytes);
}

void Output::Commit() {
  Writing(name_, [&] {
    if (draft_) draft_->Commit();
  });
}

void RefuseOverwrites(const Names& inputs, const Names& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) continue;
    for (const std::string& input : inputs) {
      if (SameRegularFile(input == "-" ? "/dev/stdin" : FileOfTable(input),
                          OutputFile(outputs[i]))) {
        Fail("the output ", outputs[i], " would overwrite the input ", input,
             "; give the output another name");
      }
    }
    // Later on, a draft could have taken the number of a closed descriptor.
    if (const auto own = OwnDescriptor(outputs[i]);
        own && *own != STDOUT_FILENO && fcntl(*own, F_GETFD) < 0) {
      FailSystem("cannot write ", outputs[i]);
    }
    for (size_t j = 0; j < i; ++j) {
      if (!outputs[j].empty() && SameOutput(outputs[i], outputs[j])) {
        FailUsage("two outputs go to ", IsStandardOutput(outputs[j])
                                            ? "standard output"
                                            : outputs[j]);
      }
    }
  }
}

void RefuseAnotherKind(std::string_view flag, const std::string& path,
                       FileKind kind) {
  if (!path.empty() && !IsDirect(path) &&
      HoldsAnotherKind(path.c_str(), kind)) {
    FailToReplace(flag, path, Text("is not ", NounOf(kind)));
  }
}

void FailToReplace(std::string_view flag, const std::string& path,
                   std::string_view what) {
  Fail(flag, " would overwrite ", path, ", which ", what,
       "; give the output another name after ", flag,
       ", or remove that file first");
}

}  // namespace scorequant::cli
