#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/enrolment.h"
#include "core/evidence.h"
#include "core/kernel.h"

namespace flickmux {

// A gesture's name and its log-odds.
struct Rating {
  std::string_view name;
  float odds = -kFar;
};

// The recorded gestures, laid out for the kernel.
class Recordings {
 public:
  explicit Recordings(const Kernel& kernel) : kernel_(&kernel) {}

  void add(std::string name, std::span<const Outline> samples);
  bool remove(std::string_view name);

  std::span<const std::string> names() const { return names_; }
  const Kernel& kernel() const { return *kernel_; }

  // The best gesture on a shortlist. Does not allocate.
  Rating best(const Shape& stroke) const;
  // Compares the stroke with every template of one gesture, given by its place in names().
  Evidence examine(const Shape& stroke, std::size_t gesture) const;

 private:
  using Shortlist = std::array<std::size_t, kLanes>;

  void index(std::size_t position);
  Shortlist shortlist(const Shape& stroke) const;
  void warp(const Shape& stroke, const Shortlist& chosen, Warping& warping) const;
  Evidence evidence(const Shape& stroke, std::size_t position, const Warping& warping,
                    int lane) const;

  const Kernel* kernel_;
  std::vector<std::string> names_;
  // A gesture's templates stand together. owners_ holds each one's place in names_.
  std::vector<Template> templates_;
  std::vector<std::size_t> owners_;
  std::vector<SketchBlock> sketches_;
};

}  // namespace flickmux
