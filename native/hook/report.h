#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/settings.h"

namespace flickmux {

// How things stood at the press.
struct Context {
  Modifiers modifiers = 0;
  std::optional<Window> focused{};
  // The window under the pointer.
  std::optional<Window> drawn{};
};

// What a hook tells JavaScript: a MouseHookEvent of bindings/mouse-hook.ts. It owns its data, since
// it crosses threads.
struct Report {
  enum class Kind : std::uint8_t {
    Ready,
    Progress,
    Stroke,
    Short,
    Cancelled,
    Chord,
    Settled,
    Panic,
    Lost,
    Held,
  };

  Kind kind;
  std::vector<Point> points{};
  bool accepted = false;
  std::string nearest{};
  double score = 0;
  Chord chord{};
  // Of a stroke or a chord: a Settled will follow.
  bool unsettled = false;
  // Counts strokes and chords.
  std::uint32_t serial = 0;
  bool first = false;
  bool cancelled = false;
  bool paused = false;
  std::string reason{};
  Context context{};
  std::optional<Button> held{};
};

using ReportSink = std::function<void(Report)>;

}  // namespace flickmux
