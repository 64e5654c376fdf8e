// What the examples and the Fortran modules' test do not reach of the integrator's C API.
#include <cmath>
#include <string>
#include <vector>

#include "kyoho/kyoho.h"
#include "support/catch.hpp"

namespace kyoho::test {

TEST_CASE("the C integrator refuses bad arguments and hands over its warnings") {
  double mass[] = {3, 4, 5};
  double position[] = {1, 3, 0, -2, -1, 0, 1, -1, 0};
  kyoho_particles three{sizeof three, 3, 0, 0, {}, mass, {}, {}, {}, 0, {}};
  kyoho_integrator_settings settings{};
  settings.size = sizeof settings;
  settings.softening = 1e-6;
  settings.eta = -1;
  kyoho_options options{};
  options.size = sizeof options;
  options.devices = "cpu";
  kyoho_integrator* run = nullptr;
  const auto create = [&] { return kyoho_integrator_create(&run, &three, &settings, &options); };

  CHECK(create() == KYOHO_BAD_ARGUMENT);
  three.position = position;
  CHECK(create() == KYOHO_BAD_SETTING);
  CHECK_THAT(kyoho_last_error(), StartsWith("kyoho_integrator_create: eta must"));
  CHECK(kyoho_integrator_advance(run, 1) == KYOHO_BAD_ARGUMENT);
  settings.eta = 0.2;
  REQUIRE(create() == KYOHO_OK);

  std::vector<std::string> warnings;
  const auto keep = [](void* kept, const char* text) {
    static_cast<std::vector<std::string>*>(kept)->emplace_back(text);
  };
  CHECK(kyoho_integrator_set_warning_handler(run, keep, &warnings) == KYOHO_OK);
  for (int arrived = 0; arrived == 0;) {
    REQUIRE(kyoho_integrator_advance_briefly(run, 2, &arrived) == KYOHO_OK);
  }
  // The second filling frees the first, and neither touches the caller's arrays.
  CHECK(kyoho_integrator_particles(run, &three) == KYOHO_OK);
  CHECK(kyoho_integrator_particles(run, &three) == KYOHO_OK);
  CHECK((three.time == 2 && three.id[2] == 3 && three.mass[2] == 5 && position[1] == 3));
  REQUIRE_FALSE(warnings.empty());
  CHECK_THAT(warnings[0], ContainsSubstring("id 2 (row 2) and id 3 (row 3)"));
  CHECK(kyoho_integrator_save(run, "no/such/folder") == KYOHO_BAD_FILE);
  kyoho_free_particles(&three);
  CHECK(three.mass == nullptr);
  kyoho_integrator_destroy(run);
}

TEST_CASE("a C callback that fails is an error, after which the run goes on") {
  double mass[] = {1, 3};
  double position[] = {-1, 0, 0, 1, 0, 0};
  double radius[] = {0.5, -1};
  kyoho_particles two{sizeof two, 2, 0, 0, {}, mass, position, {}, radius, 0, {}};
  int field_result = 0;
  const char* spec = "nonsense";
  kyoho_integrator_settings settings{};
  settings.size = sizeof settings;
  settings.collisions = 3;
  settings.field_context = &field_result;
  settings.field_callback = [](void* result, int points, const double*, const double* x,
                               double* acceleration, double* potential) {
    for (int i = 0; i < 3 * points; ++i) acceleration[i] = i % 3 == 2 ? -1 : 0;
    for (int i = 0; i < points; ++i) potential[i] = x[3 * i + 2];
    return *static_cast<int*>(result);
  };
  kyoho_options options{};
  options.size = sizeof options;
  options.devices = "cpu";
  kyoho_integrator* run = nullptr;
  const auto refusal = [](int status) { return status == KYOHO_OK ? "" : kyoho_last_error(); };
  const auto create = [&] { return kyoho_integrator_create(&run, &two, &settings, &options); };

  CHECK_THAT(refusal(create()), ContainsSubstring("settings->collisions is 3"));
  settings.collisions = KYOHO_COLLISIONS_MERGE;
  settings.field_count = 1;
  CHECK_THAT(refusal(create()), ContainsSubstring("settings->fields is null"));
  settings.fields = &spec;
  CHECK_THAT(refusal(create()), ContainsSubstring("nonsense"));
  settings.field_count = 0;
  CHECK_THAT(refusal(create()), ContainsSubstring("the radius is negative"));
  radius[1] = 0.5;
  REQUIRE(create() == KYOHO_OK);

  field_result = 7;
  CHECK_THAT(refusal(kyoho_integrator_advance(run, 2)),
             ContainsSubstring("the field callback returned 7"));
  field_result = 0;
  int answer = -1;
  const auto give = [](void* given, const kyoho_event*) { return *static_cast<int*>(given); };
  REQUIRE(kyoho_integrator_set_event_handler(run, give, &answer) == KYOHO_OK);
  CHECK_THAT(refusal(kyoho_integrator_advance(run, 2)), ContainsSubstring("answer is -1"));
  answer = KYOHO_ACTION_REMOVE;
  REQUIRE(kyoho_integrator_advance(run, 2) == KYOHO_OK);

  CHECK(kyoho_integrator_kick(run, 0, nullptr) == KYOHO_BAD_ARGUMENT);
  CHECK(kyoho_integrator_remove(run, -1, &answer) == KYOHO_BAD_ARGUMENT);
  CHECK(kyoho_integrator_set_field_callback(run, nullptr, nullptr) == KYOHO_BAD_ARGUMENT);
  REQUIRE(kyoho_integrator_particles(run, &two) == KYOHO_OK);
  CHECK((two.count == 1 && two.id[0] == 2 && two.mass[0] == 4));
  CHECK_THAT(two.radius[0], WithinAbs(std::cbrt(0.25), 1e-15));
  CHECK_THAT(two.position[2], WithinAbs(-2, 1e-9));
  kyoho_free_particles(&two);
  kyoho_integrator_destroy(run);
}

}  // namespace kyoho::test
