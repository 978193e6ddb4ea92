#include "io/output.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "io/error.h"

namespace scorequant::cli {
namespace {

namespace fs = std::filesystem;

// The files that a signal must remove. No command has more outputs than this.
std::array<std::atomic<const char*>, 8> drafts;

void RemoveDraftsAndDie(int number) {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

std::atomic<const char*>* ListDraft(const char* path) {
  for (const int number :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) {
    // A signal that the parent ignores, as nohup does, stays ignored.
    if (std::signal(number, RemoveDraftsAndDie) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
  for (auto& draft : drafts) {
    const char* none = nullptr;
    if (draft.compare_exchange_strong(none, path)) return &draft;
  }
  Fail("too many outputs at once");
}

bool SameRegularFile(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::is_regular_file(a, missing) && fs::equivalent(a, b, missing);
}

fs::path Resolved(const std::string& path) {
  return fs::weakly_canonical(fs::absolute(path));
}

}  // namespace

bool IsStandardOutput(const std::string& path) {
  return path == "-" || path == "/dev/stdout";
}

Output::Output(const std::string& path) : path_(path) {
  std::error_code missing;
  if (IsStandardOutput(path)) {
    path_ = "standard output";
    file_ = File(stdout, [](std::FILE*) {});
  } else if (fs::exists(path, missing) && !fs::is_regular_file(path, missing)) {
    file_ = OwnFile(std::fopen(path.c_str(), "wb"));
    if (!file_) FailSystem("cannot write ", path_);
  } else {
    OpenDraft();
  }
}

void Output::OpenDraft() {
  target_ = Resolved(path_);
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces && access(target_.c_str(), W_OK) != 0) {
    FailSystem("cannot write ", path_);
  }
  for (int attempt = 0; !file_; ++attempt) {
    draft_ = fs::path(target_).replace_filename(
        Text(".scorequant-", getpid(), "-", attempt, ".part"));
    if (std::error_code unknown; fs::exists(draft_, unknown)) continue;
    listed_ = ListDraft(draft_.c_str());
    file_ = OwnFile(std::fopen(draft_.c_str(), "wbx"));
    if (!file_) {
      *listed_ = nullptr;
      FailSystem("cannot write ", path_);
    }
  }
  if (replaces) fchmod(fileno(file_.get()), old.st_mode & 0777);
}

Output::~Output() {
  if (listed_ == nullptr) return;
  unlink(draft_.c_str());
  *listed_ = nullptr;
}

void Output::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    FailSystem("cannot write ", path_);
  }
}

void Output::RewriteStart(std::string_view bytes) {
  if (fseeko(file_.get(), 0, SEEK_SET) != 0) FailSystem("cannot write ", path_);
  Write(bytes);
}

void Output::Commit() {
  if (std::fflush(file_.get()) != 0) FailSystem("cannot write ", path_);
  if (listed_ == nullptr) return;
  if (fsync(fileno(file_.get())) != 0 ||
      std::rename(draft_.c_str(), target_.c_str()) != 0) {
    FailSystem("cannot write ", path_);
  }
  *listed_ = nullptr;
  listed_ = nullptr;
}

void RefuseOverwrites(const Names& inputs, const Names& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) continue;
    const bool standard = IsStandardOutput(outputs[i]);
    for (const std::string& input : inputs) {
      if (SameRegularFile(input == "-" ? "/dev/stdin" : input,
                          standard ? "/dev/stdout" : outputs[i])) {
        Fail("the output ", outputs[i], " would overwrite the input ", input);
      }
    }
    for (size_t j = 0; j < i; ++j) {
      if (outputs[j].empty() || outputs[j] == "/dev/null") continue;
      if (standard ? IsStandardOutput(outputs[j])
                   : !IsStandardOutput(outputs[j]) &&
                         Resolved(outputs[i]) == Resolved(outputs[j])) {
        FailUsage("two outputs go to ",
                  standard ? "standard output" : outputs[i]);
      }
    }
  }
}

}  // namespace scorequant::cli
