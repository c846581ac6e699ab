#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/capture.h"
#include "core/recognizer.h"

namespace flickmux {

struct Configuration {
  Settings settings;
  Recognizer recognizer;
};

// What a hook tells JavaScript. It owns its data, since it crosses threads.
struct Report {
  enum class Kind : std::uint8_t { Ready, Stroke, Short, Lost };

  Kind kind;
  std::vector<Point> points{};
  bool accepted = false;
  std::string nearest{};
  double score = 0;
  std::string reason{};
};

using ReportSink = std::function<void(Report)>;

// Capture, then recognition. Every back end feeds one of these.
class Pipeline {
 public:
  Pipeline(Configuration configuration, ReportSink sink);

  void configure(Configuration configuration);

  // A finished stroke is reported before these return, so it never waits for a replay.
  Step step(const Input& input);
  Step letGo();

  const Capture& capture() const { return capture_; }

 private:
  void report(Outcome outcome);

  Capture capture_;
  Recognizer recognizer_;
  ReportSink sink_;
};

}  // namespace flickmux
