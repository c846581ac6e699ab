#include "core/recordings.h"

#include <algorithm>
#include <bit>

#include "core/fitted.h"
#include "core/validation.h"

namespace flickmux {
namespace {

static_assert(kMaxGestures * (kMaxSamples + 1) <= kIndexMask);

// Leaves room on the shortlist for rivals, however many samples a gesture has.
constexpr int kLanesPerGesture = 2;
// A template this many times as far as the nearest is not worth rating.
constexpr float kContention = 1.5F;

// The coordinate of a sketch in an empty lane, and a key that only such a lane reaches.
constexpr float kVacant = 1e10F;
constexpr auto kVacantKey = std::bit_cast<std::uint32_t>(kVacant);

}  // namespace

void Recordings::add(std::string name, std::span<const Outline> samples) {
  for (const Template& each : enrol(samples, *kernel_)) {
    templates_.push_back(each);
    owners_.push_back(names_.size());
    index(templates_.size() - 1);
  }
  names_.push_back(std::move(name));
}

bool Recordings::remove(std::string_view name) {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) return false;
  const auto gesture = static_cast<std::size_t>(found - names_.begin());
  const auto [first, last] = std::equal_range(owners_.begin(), owners_.end(), gesture);
  templates_.erase(templates_.begin() + (first - owners_.begin()),
                   templates_.begin() + (last - owners_.begin()));
  for (auto later = owners_.erase(first, last); later != owners_.end(); ++later) {
    --*later;
  }
  names_.erase(found);
  sketches_.clear();
  for (std::size_t position = 0; position < templates_.size(); ++position) {
    index(position);
  }
  return true;
}

void Recordings::index(std::size_t position) {
  const std::size_t lane = position % kLanes;
  if (lane == 0) sketches_.emplace_back().values[0].fill(kVacant);
  SketchBlock& block = sketches_.back();
  const Sketch values = sketch(templates_[position].shape);
  for (int i = 0; i < kSketchSize; ++i) {
    block.values[i][lane] = values[i];
  }
  block.indexes[lane] = static_cast<std::uint32_t>(position);
}

// Merges the lanes' sorted keys. With too few templates, the nearest fills the spare lanes.
Recordings::Shortlist Recordings::shortlist(const Shape& stroke) const {
  NearestKeys nearest;
  kernel_->scan(sketch(stroke), sketches_.data(), sketches_.size(), nearest);

  auto heads = std::bit_cast<std::array<std::uint32_t, kLanes>>(nearest[0]);
  std::array<int, kLanes> taken{};
  Shortlist chosen{};
  int size = 0;
  while (size < kLanes) {
    std::uint32_t key = kVacantKey;
    for (const std::uint32_t head : heads) {
      key = std::min(key, head);
    }
    if (key == kVacantKey) break;
    const std::size_t position = key & kIndexMask;
    const std::size_t lane = position % kLanes;
    const int depth = ++taken[lane];
    heads[lane] =
        depth < kKeysPerLane ? std::bit_cast<std::uint32_t>(nearest[depth][lane]) : kVacantKey;

    int siblings = 0;
    for (int i = 0; i < size; ++i) {
      siblings += owners_[chosen[i]] == owners_[position] ? 1 : 0;
    }
    if (siblings < kLanesPerGesture) chosen[size++] = position;
  }
  std::fill(chosen.begin() + size, chosen.end(), chosen[0]);
  return chosen;
}

void Recordings::warp(const Shape& stroke, const Shortlist& chosen, Warping& warping) const {
  Batch batch;
  for (int lane = 0; lane < kLanes; ++lane) {
    batch[lane] = &templates_[chosen[lane]].shape;
  }
  kernel_->warp(stroke, batch, warping);
}

Evidence Recordings::evidence(const Shape& stroke, std::size_t position, const Warping& warping,
                              int lane) const {
  const Template& recorded = templates_[position];
  return recordedEvidence(recorded, compare(stroke, recorded.shape, Alignment(warping, lane)));
}

Rating Recordings::best(const Shape& stroke) const {
  const Shortlist chosen = shortlist(stroke);
  Warping warping;
  warp(stroke, chosen, warping);

  std::array<float, kLanes> distances;
  for (int lane = 0; lane < kLanes; ++lane) {
    distances[lane] = warping.distance(lane);
  }
  const float limit = std::ranges::min(distances) * kContention;

  // Each gesture in contention is rated once, on its nearest template.
  Rating best;
  while (true) {
    const auto lane = static_cast<int>(std::ranges::min_element(distances) - distances.begin());
    if (distances[lane] > limit) return best;
    const std::size_t gesture = owners_[chosen[lane]];
    const float odds = kRecordedModel.weigh(evidence(stroke, chosen[lane], warping, lane));
    if (odds > best.odds) best = {names_[gesture], odds};
    for (int other = 0; other < kLanes; ++other) {
      distances[other] = owners_[chosen[other]] == gesture ? kFar : distances[other];
    }
  }
}

Evidence Recordings::examine(const Shape& stroke, std::size_t gesture) const {
  const auto [first, last] = std::equal_range(owners_.begin(), owners_.end(), gesture);
  const auto end = static_cast<std::size_t>(last - owners_.begin());
  Evidence nearest;
  float least = kFar;
  for (auto start = static_cast<std::size_t>(first - owners_.begin()); start < end;
       start += kLanes) {
    Shortlist chosen;
    for (int lane = 0; lane < kLanes; ++lane) {
      chosen[lane] = std::min(start + lane, end - 1);
    }
    Warping warping;
    warp(stroke, chosen, warping);
    for (int lane = 0; lane < kLanes; ++lane) {
      if (warping.distance(lane) >= least) continue;
      least = warping.distance(lane);
      nearest = evidence(stroke, chosen[lane], warping, lane);
    }
  }
  return nearest;
}

}  // namespace flickmux
