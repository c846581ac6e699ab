#include "core/circle.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <optional>

namespace flickmux {
namespace {

// Circles often begin with a stem from the middle and end with a flick, which are left out.
constexpr int kLeadIn = 3;
constexpr int kLeadOut = 2;
constexpr int kSteps = kSegments - kLeadIn - kLeadOut;
using Arc = std::array<Vec, kSteps + 1>;

// The least-squares a, b, c, d and e in ax² + bxy + cy² + dx + ey = 1.
constexpr int kTerms = 5;
std::array<double, kTerms> fitConic(const Arc& arc) {
  std::array<std::array<double, kTerms + 1>, kTerms> system{};
  for (const Vec point : arc) {
    const double x = point.x;
    const double y = point.y;
    const std::array<double, kTerms + 1> terms{x * x, x * y, y * y, x, y, 1};
    for (int row = 0; row < kTerms; ++row) {
      for (int column = 0; column <= kTerms; ++column) {
        system[row][column] += terms[row] * terms[column];
      }
    }
  }
  // With a small ridge the matrix is positive definite, so elimination needs no pivoting.
  for (int pivot = 0; pivot < kTerms; ++pivot) {
    system[pivot][pivot] += 1e-10;
    for (int row = 0; row < kTerms; ++row) {
      const double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
      for (int column = pivot; column <= kTerms; ++column) {
        system[row][column] -= factor * system[pivot][column];
      }
    }
  }
  std::array<double, kTerms> conic;
  for (int row = 0; row < kTerms; ++row) {
    conic[row] = system[row][kTerms] / system[row][row];
  }
  return conic;
}

// Maps the best ellipse to the unit circle, and the arc with it. Returns the log of the ratio of
// the ellipse's axes, or nothing when the best conic is no ellipse.
std::optional<float> makeRound(Arc& arc) {
  Vec mean{0, 0};
  for (const Vec point : arc) {
    mean = mean + point * (1.0F / (kSteps + 1));
  }
  for (Vec& point : arc) {
    point = point - mean;
  }
  const auto [a, b, c, d, e] = fitConic(arc);
  const double determinant = a * c - b * b / 4;
  if (!(a > 0 && determinant > 1e-3 * (a + c) * (a + c))) return std::nullopt;

  const double centreX = (b * e / 2 - c * d) / (2 * determinant);
  const double centreY = (b * d / 2 - a * e) / (2 * determinant);
  const double level = 1 - (d * centreX + e * centreY) / 2;
  const double width = std::sqrt(a / level);
  const double height = std::sqrt(determinant / a / level);
  for (Vec& point : arc) {
    const double x = point.x - centreX;
    const double y = point.y - centreY;
    point = {static_cast<float>(width * (x + y * b / (2 * a))), static_cast<float>(height * y)};
  }
  return static_cast<float>(std::acosh(std::max(1.0, (a + c) / (2 * std::sqrt(determinant)))));
}

float angleBetween(Vec from, Vec to) { return std::atan2(cross(from, to), dot(from, to)); }

class Moments {
 public:
  void add(float value) {
    count_ += 1;
    sum_ += value;
    squares_ += value * value;
  }
  float mean() const { return sum_ / count_; }
  float deviation() const { return std::sqrt(std::max(0.0F, squares_ / count_ - mean() * mean())); }

 private:
  float count_ = 0;
  float sum_ = 0;
  float squares_ = 0;
};

}  // namespace

Evidence circleEvidence(const Outline& outline) {
  Evidence noCircle{.ruledOut = true};
  noCircle.features.fill(1);
  const float gap = norm(outline[kSegments]);
  if (gap > 0.5F) return noCircle;
  Arc arc;
  std::copy_n(outline.begin() + kLeadIn, arc.size(), arc.begin());
  const std::optional<float> elongation = makeRound(arc);
  if (!elongation) return noCircle;

  Moments radius;
  Moments turn;
  float sweep = 0;
  // Headings that repeat every third or quarter of a turn are those of a triangle or a rectangle.
  std::complex<float> thirds;
  std::complex<float> quarters;
  for (int i = 0; i < kSteps; ++i) {
    const Vec step = arc[i + 1] - arc[i];
    radius.add(norm(arc[i]));
    sweep += angleBetween(arc[i], arc[i + 1]);
    if (i >= 2) turn.add(angleBetween(arc[i - 1] - arc[i - 2], step));
    const std::complex<float> heading = std::complex(step.x, step.y) / (norm(step) + 1e-9F);
    thirds += heading * heading * heading;
    quarters += (heading * heading) * (heading * heading);
  }
  const float turns = std::abs(sweep) / (2 * std::numbers::pi_v<float>)*kSegments / kSteps;
  const float shortfall = std::max(0.0F, 1 - turns);
  const float excess = std::max(0.0F, turns - 1.25F);
  const float wobble = radius.deviation() / (radius.mean() + 1e-9F);
  // A 6 or a spiral starts wide and closes inwards; a circle's stem starts inside.
  const float inward = std::max(0.0F, norm(arc.front()) - norm(arc.back()));
  const float triangular = std::abs(thirds) / kSteps;
  const float rectangular = std::abs(quarters) / kSteps;
  return {
      .features = {wobble, turn.deviation(), *elongation * *elongation, shortfall, excess, inward,
                   gap * gap, triangular * triangular, rectangular * rectangular,
                   shortfall * *elongation, gap * inward},
      .ruledOut = turns < 0.8F || turns > 1.75F || wobble > 0.3F || *elongation > 1.1F,
  };
}

}  // namespace flickmux
