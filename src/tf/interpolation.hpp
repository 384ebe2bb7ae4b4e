#pragma once

#include <cmath>

#include "rozen/transform.hpp"

namespace rozen::tf {

/// sin(share * angle) / sin(angle), as a series in `fall`, which is cos(angle) - 1. Within
/// `small_fall` it is exact to a double's last digit, and unlike the quotient it holds at 0.
inline constexpr double small_fall = -1e-3;
constexpr double sine_ratio(double share, double fall) {
  double sum = 1;
  for (int i = 4; i > 0; --i)
    sum = 1 + (share * share - i * i) * (1.0 / (i * (2 * i + 1))) * fall * sum;
  return share * sum;
}

/// `interpolate`, for a lookup to inline.
inline Transform between(const Transform& from, const Transform& to, double share) {
  const Quaternion& p = from.rotation;
  const Quaternion& q = to.rotation;
  const double dot = p.x * q.x + p.y * q.y + (p.z * q.z + p.w * q.w);
  const double cosine = std::abs(dot);
  double of_p = sine_ratio(1 - share, cosine - 1);
  double of_q = sine_ratio(share, cosine - 1);
  if (cosine - 1 < small_fall) {
    const double angle = std::acos(cosine) * share;
    of_q = std::sin(angle) / std::sqrt(1 - cosine * cosine);
    of_p = std::cos(angle) - cosine * of_q;
  }
  // q and -q are one rotation, and the nearer of them gives the shorter turn.
  of_q = std::copysign(of_q, dot);
  const Vector3& a = from.translation;
  const Vector3& b = to.translation;
  return {{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share},
          {of_p * p.x + of_q * q.x, of_p * p.y + of_q * q.y, of_p * p.z + of_q * q.z,
           of_p * p.w + of_q * q.w}};
}

}  // namespace rozen::tf
