/* The Hermite corrector (Nitadori and Makino 2008), for one particle and one step.

   The including code defines KYOHO_ORDER (4, 6 or 8) and KYOHO_FUNCTION, as for vectors.h, and may
   include this file once for each order. Its `wide` is double, or a vector of doubles that a double
   converts to, with a particle in each lane. A particle's `motion` is x, y, z of its position and
   then of each derivative, KYOHO_ORDER vectors in all. The force call gives KYOHO_ORDER / 2 of
   them, from the acceleration on. */

KYOHO_FUNCTION double kyoho_factorial(int k) {
  const double factorials[8] = {1, 1, 2, 6, 24, 120, 720, 5040};
  return factorials[k];
}

/* The integral over a step h of a function, given it and its derivatives at both ends. These are
   every third number. */
KYOHO_FUNCTION wide kyoho_quadrature(const wide* begin, const wide* end, wide h) {
  const int known = KYOHO_ORDER / 2;
  const double weights[3][4] = {{1.0 / 2, 1.0 / 12, 0, 0},
                                {1.0 / 2, 1.0 / 10, 1.0 / 120, 0},
                                {1.0 / 2, 3.0 / 28, 1.0 / 84, 1.0 / 1680}};
  wide sum = 0;
  for (int k = known - 1; k >= 0; --k) {
    const wide ends = k % 2 == 0 ? begin[3 * k] + end[3 * k] : begin[3 * k] - end[3 * k];
    const wide term = weights[known - 2][k] * ends;
    sum = k == known - 1 ? term : term + h * sum;
  }
  return h * sum;
}

/* Sets the position and velocity in `end`, which holds the force at the end of a step h. */
KYOHO_FUNCTION void kyoho_correct(wide* end, const wide* begin, wide h) {
  for (int axis = 0; axis < 3; ++axis) {
    end[3 + axis] = begin[3 + axis] + kyoho_quadrature(begin + 6 + axis, end + 6 + axis, h);
    end[axis] = begin[axis] + kyoho_quadrature(begin + 3 + axis, end + 3 + axis, h);
  }
}

/* The polynomial that matches the force at both ends of a step h, as KYOHO_ORDER Taylor vectors at
   its end: vector k is h^k / k! times the k-th derivative of the acceleration. */
KYOHO_FUNCTION void kyoho_interpolate(wide* taylor, const wide* begin, const wide* end, wide h) {
  const int known = KYOHO_ORDER / 2;
  for (int axis = 0; axis < 3; ++axis) {
    wide at_begin[KYOHO_ORDER / 2];
    wide differences[KYOHO_ORDER / 2];
    wide power = 1;
    for (int k = 0; k < known; ++k, power *= h) {
      const wide scale = power * (1 / kyoho_factorial(k));
      at_begin[k] = scale * begin[6 + 3 * k + axis];
      taylor[3 * k + axis] = differences[k] = scale * end[6 + 3 * k + axis];
    }
    /* Divided differences on the nodes 0 and -1, each repeated, then a shift of origin to 0. */
    for (int k = 0; k < known; ++k) {
      wide last = at_begin[k];
      for (int n = 0; n < known; ++n) last = differences[n] -= last;
      taylor[3 * (known + k) + axis] = last;
    }
    for (int lowest = known; lowest < KYOHO_ORDER - 1; ++lowest) {
      for (int k = KYOHO_ORDER - 2; k >= lowest; --k) {
        taylor[3 * k + axis] += taylor[3 * (k + 1) + axis];
      }
    }
  }
}

/* Sets the derivatives in `end` that the predictor reads and the force call does not give. */
KYOHO_FUNCTION void kyoho_complete_derivatives(wide* end, const wide* taylor, wide h) {
  wide per_power = 1;
  for (int k = 0; k < KYOHO_ORDER - 2; ++k, per_power *= 1 / h) {
    if (k < KYOHO_ORDER / 2) continue;
    for (int axis = 0; axis < 3; ++axis) {
      end[6 + 3 * k + axis] = kyoho_factorial(k) * per_power * taylor[3 * k + axis];
    }
  }
}
