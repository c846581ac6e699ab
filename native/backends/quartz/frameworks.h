#pragma once

#include <cstdint>
#include <memory>

// The few calls to macOS that this back end makes. They are declared here and found at run time,
// so that it builds without Apple's SDK.
namespace flickmux::quartz {

// Any Core Foundation object.
using Ref = void*;

struct Location {
  double x;
  double y;
};

// CGEventType.
enum class Type : std::uint32_t {
  LeftDown = 1,
  LeftUp = 2,
  RightDown = 3,
  RightUp = 4,
  Moved = 5,
  LeftDragged = 6,
  RightDragged = 7,
  KeyDown = 10,
  KeyUp = 11,
  Wheel = 22,
  TabletProximity = 24,
  OtherDown = 25,
  OtherUp = 26,
  OtherDragged = 27,
  DisabledByTimeout = 0xFFFFFFFE,
  DisabledByUser = 0xFFFFFFFF,
};

// CGEventField.
enum class Field : std::uint32_t {
  ButtonNumber = 3,
  AutoRepeat = 8,
  KeyCode = 9,
  WheelLines = 11,
  UserData = 42,
  WheelIsContinuous = 88,
};

inline constexpr std::uint32_t kSessionTap = 1;
inline constexpr std::uint32_t kHeadInsert = 0;
inline constexpr std::uint32_t kActiveFilter = 0;
inline constexpr std::int32_t kHardwareState = 1;
inline constexpr std::int32_t kHandledSource = 4;
inline constexpr std::uint32_t kUtf8 = 0x08000100;

using TapCallback = Ref (*)(Ref proxy, Type type, Ref event, void* info);

// CFRunLoopSourceContext.
struct SourceContext {
  long version = 0;
  void* info = nullptr;
  void* retain = nullptr;
  void* release = nullptr;
  void* copyDescription = nullptr;
  void* equal = nullptr;
  void* hash = nullptr;
  void* schedule = nullptr;
  void* cancel = nullptr;
  void (*perform)(void* info) = nullptr;
};

// Converts to the address of the symbol with this name, or throws.
struct Symbol {
  const char* name;

  void* address() const;
  template <typename T>
  operator T*() const {
    return reinterpret_cast<T*>(address());
  }
};

struct Frameworks {
  Ref (*createTap)(std::uint32_t where, std::uint32_t place, std::uint32_t options,
                   std::uint64_t mask, TapCallback, void* info) = Symbol{"CGEventTapCreate"};
  bool (*tapIsEnabled)(Ref tap) = Symbol{"CGEventTapIsEnabled"};
  void (*postFromTap)(Ref proxy, Ref event) = Symbol{"CGEventTapPostEvent"};
  void (*post)(std::uint32_t where, Ref event) = Symbol{"CGEventPost"};
  bool (*buttonIsDown)(std::int32_t state,
                       std::uint32_t button) = Symbol{"CGEventSourceButtonState"};
  Ref (*copySession)() = Symbol{"CGSessionCopyCurrentDictionary"};

  Ref (*copyEvent)(Ref event) = Symbol{"CGEventCreateCopy"};
  Location (*location)(Ref event) = Symbol{"CGEventGetLocation"};
  void (*setLocation)(Ref event, Location) = Symbol{"CGEventSetLocation"};
  std::uint64_t (*flags)(Ref event) = Symbol{"CGEventGetFlags"};
  void (*setType)(Ref event, Type) = Symbol{"CGEventSetType"};
  std::int64_t (*field)(Ref event, Field) = Symbol{"CGEventGetIntegerValueField"};
  void (*setField)(Ref event, Field, std::int64_t) = Symbol{"CGEventSetIntegerValueField"};

  void (*release)(Ref) = Symbol{"CFRelease"};
  Ref (*createString)(Ref allocator, const char*,
                      std::uint32_t encoding) = Symbol{"CFStringCreateWithCString"};
  bool (*containsKey)(Ref dictionary, Ref key) = Symbol{"CFDictionaryContainsKey"};
  Ref (*createPortSource)(Ref allocator, Ref port,
                          long order) = Symbol{"CFMachPortCreateRunLoopSource"};
  void (*invalidatePort)(Ref port) = Symbol{"CFMachPortInvalidate"};
  Ref (*createSource)(Ref allocator, long order, SourceContext*) = Symbol{"CFRunLoopSourceCreate"};
  void (*signalSource)(Ref source) = Symbol{"CFRunLoopSourceSignal"};
  Ref (*currentLoop)() = Symbol{"CFRunLoopGetCurrent"};
  void (*addSource)(Ref loop, Ref source, Ref mode) = Symbol{"CFRunLoopAddSource"};
  void (*wakeLoop)(Ref loop) = Symbol{"CFRunLoopWakeUp"};
  std::int32_t (*runLoop)(Ref mode, double seconds, bool once) = Symbol{"CFRunLoopRunInMode"};
  const Ref* defaultMode = Symbol{"kCFRunLoopDefaultMode"};
};

// Throws, with words for the user, where there is no macOS.
const Frameworks& os();

struct Release {
  void operator()(Ref object) const { os().release(object); }
};
using Owned = std::unique_ptr<void, Release>;

}  // namespace flickmux::quartz
