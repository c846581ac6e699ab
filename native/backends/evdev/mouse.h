#pragma once

#include <functional>

#include "backends/evdev/twin.h"

namespace flickmux::evdev {

struct Frame {
  Events events{};
  double ms = 0;
  // It is not the user's doing: the kernel dropped events, or the mouse is going away. It holds
  // only the buttons that have changed.
  bool madeUp = false;
};

// An open mouse. While it is not grabbed it is still heard, and the desktop gets it directly.
// The grab ends and the twin goes when this does, or when the process dies.
class Mouse {
 public:
  explicit Mouse(const Device& device);

  // Reads all that has come. False once the mouse is unplugged.
  bool read(const std::function<void(const Frame&)>& onFrame);
  // Changes nothing while a button is down, as its release must go the way of its press.
  // False if another program has the grab.
  bool setGrabbed(bool wanted);

  const std::string& name() const { return name_; }
  bool grabbed() const { return grabbed_; }
  // As of the last frame that was read.
  const Keys& down() const { return down_; }
  int descriptor() const { return node_.get(); }
  Twin& twin() { return twin_; }

  double dpi;

 private:
  Events changedKeys() const;

  std::string name_;
  Descriptor node_;
  Twin twin_;
  Keys down_;
  Events partial_;
  bool grabbed_ = false;
};

}  // namespace flickmux::evdev
