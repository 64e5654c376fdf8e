/* The C API: kyoho::Gravity and kyoho::Integrator on handles. The C++ headers give the rules of
   each call and field.

   Every struct begins with its own size, which lets later releases add fields at the end. Zero is
   the default of every other field:

     kyoho_targets targets = {.size = sizeof targets, .count = n, .position = x};
*/
#ifndef KYOHO_KYOHO_H
#define KYOHO_KYOHO_H

#include <stddef.h>
#include <stdint.h>

#include "kyoho/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What every call that can fail returns. The numbers never change, but there may be more. */
enum {
  KYOHO_OK = 0,
  KYOHO_BAD_ARGUMENT = 1,
  KYOHO_BAD_SETTING = 2,
  KYOHO_NO_DEVICE = 3,
  KYOHO_DEVICE_FAILURE = 4,
  KYOHO_OUT_OF_MEMORY = 5,
  KYOHO_OVER_LIMIT = 6,
  KYOHO_NOT_FINITE = 7,
  KYOHO_BAD_KERNEL = 8,
  KYOHO_BAD_SEQUENCE = 9,
  KYOHO_BAD_FILE = 10,
  KYOHO_INTERNAL = 11
};

enum { KYOHO_PRECISION_SINGLE = 1, KYOHO_PRECISION_DOUBLE_SINGLE = 2, KYOHO_PRECISION_DOUBLE = 3 };
enum { KYOHO_RESIDENT_OFF = 1, KYOHO_RESIDENT_ON = 2 };
enum { KYOHO_VERBOSE_ERRORS = 1, KYOHO_VERBOSE_DEVICE = 2, KYOHO_VERBOSE_ALL = 3 };
/* The pair filters: by id, none, and NBODY6's neighbour rule. */
enum { KYOHO_SKIP_SAME_ID = 0, KYOHO_SKIP_NOTHING = 1, KYOHO_SKIP_NEIGHBOURS = 2 };
enum { KYOHO_ALL_SOURCES = -1 };

typedef struct kyoho_gravity kyoho_gravity;

/* A setting left at zero is taken from its environment variable, or else has its default. */
typedef struct kyoho_options {
  size_t size;
  int order;     /* 2 (acceleration only), 4 (the default), 6 or 8 */
  int precision; /* KYOHO_PRECISION_... */
  const char* devices;
  const char* kernel;
  int threads;
  int blocks_per_multi;
  int resident; /* KYOHO_RESIDENT_... */
  int verbose;  /* KYOHO_VERBOSE_... */

  /* For processes that share the sources. `gather` does what MPI_Allgather does: it writes the
     `count` values of every rank to `all`, in rank order, and returns 0 if it succeeds. */
  int rank;
  int rank_count;
  int (*gather)(void* context, const double* values, size_t count, double* all);
  void* gather_context;
} kyoho_options;

typedef struct kyoho_source {
  size_t size;
  int32_t id;
  double mass, time, eps2;
  double position[3], velocity[3], acceleration[3], jerk[3], snap[3], crackle[3], pop[3], lock[3];
} kyoho_source;

/* Only mass and position are needed. A vector array holds x, y, z of each source in turn. */
typedef struct kyoho_sources {
  size_t size;
  int count;
  const int32_t* id; /* null: the address */
  const double *mass, *time /* null: the current time */, *eps2;
  const double *position, *velocity, *acceleration, *jerk, *snap, *crackle, *pop, *lock;
} kyoho_sources;

typedef struct kyoho_targets {
  size_t size;
  int count;
  const int32_t* id;
  const double *position, *velocity, *acceleration, *jerk; /* as far as the order needs */
  double eps2;
  const double* eps2_each; /* if given, replaces `eps2` */
  const double* radius2;   /* squared neighbour radius */
  const double* lookahead; /* the neighbour rule's time span */
} kyoho_targets;

typedef struct kyoho_request {
  size_t size;
  int filter;             /* KYOHO_SKIP_... */
  int nearest;            /* nonzero: find nearest neighbours */
  int ignore_source_eps2; /* nonzero: soften by the target's eps2 alone */
  int mass_weighted;      /* nonzero: the neighbour rule scales radius2 by the source's mass */
} kyoho_request;

/* Null arrays are skipped. */
typedef struct kyoho_forces {
  size_t size;
  double *acceleration, *jerk, *snap, *crackle, *potential;
  int32_t* nearest; /* an id, or -1 */
  double* nearest_r2;
} kyoho_forces;

/* Target i's neighbours are the entries from offsets[i] up to offsets[i + 1]. The arrays are the
   library's, and last until the next kyoho_start, kyoho_clear or kyoho_destroy. */
typedef struct kyoho_neighbour_lists {
  size_t size;
  int count; /* of targets */
  const size_t* offsets;
  const int32_t *addresses, *ids;
} kyoho_neighbour_lists;

typedef struct kyoho_description {
  size_t size;
  int source_count;
  int order;
  int precision;
  double time;
  const char* devices; /* lasts until kyoho_destroy */
} kyoho_description;

/* Such as "1.2.3". */
KYOHO_API const char* kyoho_version(void);
/* "call: cause" for this thread's last failed call, until it fails again. Never null. */
KYOHO_API const char* kyoho_last_error(void);
/* For bindings to other languages: sets that message, and returns KYOHO_BAD_ARGUMENT. */
KYOHO_API int kyoho_refuse(const char* call, const char* cause);

/* `options` may be null. On failure `*gravity` is null. */
KYOHO_API int kyoho_create(kyoho_gravity** gravity, const kyoho_options* options);
/* Null is ignored. */
KYOHO_API void kyoho_destroy(kyoho_gravity* gravity);

KYOHO_API int kyoho_store(kyoho_gravity* gravity, int address, const kyoho_source* source);
KYOHO_API int kyoho_store_many(kyoho_gravity* gravity, int first_address,
                               const kyoho_sources* sources);
KYOHO_API int kyoho_remove(kyoho_gravity* gravity, int address);
KYOHO_API int kyoho_clear(kyoho_gravity* gravity);

KYOHO_API int kyoho_set_time(kyoho_gravity* gravity, double time);
KYOHO_API int kyoho_suspend_prediction(kyoho_gravity* gravity);

/* Sums over the addresses below `source_count`, or KYOHO_ALL_SOURCES. `request` may be null. */
KYOHO_API int kyoho_start(kyoho_gravity* gravity, int source_count, const kyoho_targets* targets,
                          const kyoho_request* request);
KYOHO_API int kyoho_finish(kyoho_gravity* gravity, const kyoho_forces* forces);
KYOHO_API int kyoho_neighbours(kyoho_gravity* gravity, kyoho_neighbour_lists* lists);

/* `*found` becomes 1, or 0 if the address holds no source; `*source` is then left alone. */
KYOHO_API int kyoho_stored(const kyoho_gravity* gravity, int address, kyoho_source* source,
                           int* found);
KYOHO_API int kyoho_predicted(const kyoho_gravity* gravity, int address, kyoho_source* source,
                              int* found);
KYOHO_API int kyoho_describe(const kyoho_gravity* gravity, kyoho_description* description);

/* A system at one time. A vector array holds x, y, z of each particle in turn.

   A call that takes a const one reads the caller's arrays. A call that fills one makes the arrays
   itself and sets `owner`; they last until kyoho_free_particles, or until it is filled again. */
typedef struct kyoho_particles {
  size_t size;
  int count;
  double time;
  int64_t snapshot;
  int64_t* id; /* null: numbered from 1 */
  double *mass, *position, *velocity /* null: at rest */;
  double* radius;                /* null: none */
  double gravitational_constant; /* G in the particles' units; 0: they state none */
  void* owner;
} kyoho_particles;

/* Frees the arrays if the library made them, and empties the struct. Null is ignored. */
KYOHO_API void kyoho_free_particles(kyoho_particles* particles);
/* Fills `particles` with a Plummer sphere in Henon units. */
KYOHO_API int kyoho_plummer(kyoho_particles* particles, int count, uint64_t seed);

typedef struct kyoho_integrator kyoho_integrator;

enum { KYOHO_REGULARISATION_OFF = 1, KYOHO_REGULARISATION_ON = 2 };
enum { KYOHO_COLLISIONS_NONE = 0, KYOHO_COLLISIONS_STOP = 1, KYOHO_COLLISIONS_MERGE = 2 };
enum { KYOHO_EVENT_COLLISION = 0, KYOHO_EVENT_ESCAPE = 1 };
enum { KYOHO_ACTION_IGNORE = 0, KYOHO_ACTION_STOP = 1, KYOHO_ACTION_REMOVE = 2 };

typedef struct kyoho_event_particle {
  int64_t id;
  int row; /* from 0 */
  double mass, radius, position[3], velocity[3];
} kyoho_event_particle;

typedef struct kyoho_event {
  size_t size;
  int kind;     /* KYOHO_EVENT_... */
  int proposed; /* KYOHO_ACTION_... */
  double time;
  int count;
  kyoho_event_particle particles[2];
} kyoho_event;

/* Neither callback may use the integrator. If one fails, so does the call that reached it, with
   KYOHO_BAD_ARGUMENT, and the run can go on. */

/* Returns a KYOHO_ACTION_..., or any other number to fail. */
typedef int (*kyoho_event_handler)(void* context, const kyoho_event* event);
/* Sets the acceleration and potential at `count` points, each at a time of its own. Returns 0, or
   any other number to fail. */
typedef int (*kyoho_field_callback)(void* context, int count, const double* time,
                                    const double* position, double* acceleration,
                                    double* potential);

typedef struct kyoho_integrator_settings {
  size_t size;
  double softening;              /* a length, not squared */
  double gravitational_constant; /* 0: that of the particles, or else 1 */
  double eta;                    /* 0: the order's default */
  double max_step;               /* 0: chosen from the system */
  int regularisation;            /* KYOHO_REGULARISATION_...; 0: on where it can be */

  int field_count;
  const char* const* fields; /* such as "plummer:mass=1e4,a=2" */
  kyoho_field_callback field_callback;
  void* field_context;
  int field_changes; /* nonzero: the callback's field changes with time */

  int collisions;       /* KYOHO_COLLISIONS_... */
  double escape_radius; /* 0: none */
} kyoho_integrator_settings;

typedef struct kyoho_integrator_description {
  size_t size;
  int count;
  int order;
  int precision;
  double time, start_time, max_step;
  int64_t blocks, steps;
  double largest_energy_error;
  int was_stopped;     /* 1 if an event ended the last advance */
  const char* devices; /* lasts until kyoho_integrator_destroy */
} kyoho_integrator_description;

/* `settings` and `options` may be null. On failure `*integrator` is null. */
KYOHO_API int kyoho_integrator_create(kyoho_integrator** integrator,
                                      const kyoho_particles* particles,
                                      const kyoho_integrator_settings* settings,
                                      const kyoho_options* options);
/* The same from the checkpoint in a file. */
KYOHO_API int kyoho_integrator_resume(kyoho_integrator** integrator, const char* path,
                                      const kyoho_options* options);
/* Null is ignored. */
KYOHO_API void kyoho_integrator_destroy(kyoho_integrator* integrator);

KYOHO_API int kyoho_integrator_advance(kyoho_integrator* integrator, double until);
/* Returns after a fraction of a second's work. `*arrived` becomes 1 at `until` or where an event
   stops the run, and 0 before that. */
KYOHO_API int kyoho_integrator_advance_briefly(kyoho_integrator* integrator, double until,
                                               int* arrived);

/* A null handler leaves each event to the settings. */
KYOHO_API int kyoho_integrator_set_event_handler(kyoho_integrator* integrator,
                                                 kyoho_event_handler handler, void* context);
/* Gives a resumed run its field callback again. */
KYOHO_API int kyoho_integrator_set_field_callback(kyoho_integrator* integrator,
                                                  kyoho_field_callback callback, void* context);

/* Edits between advances. Rows count from 0, and a refused edit changes nothing. */
KYOHO_API int kyoho_integrator_add(kyoho_integrator* integrator, const kyoho_particles* particles);
KYOHO_API int kyoho_integrator_remove(kyoho_integrator* integrator, int count, const int* rows);
KYOHO_API int kyoho_integrator_kick(kyoho_integrator* integrator, int row,
                                    const double change_of_velocity[3]);
KYOHO_API int kyoho_integrator_move(kyoho_integrator* integrator, int row,
                                    const double change_of_position[3]);
KYOHO_API int kyoho_integrator_set_mass(kyoho_integrator* integrator, int row, double mass);
KYOHO_API int kyoho_integrator_set_particles(kyoho_integrator* integrator,
                                             const kyoho_particles* particles);

/* Fills `particles` with the system at the current time. */
KYOHO_API int kyoho_integrator_particles(kyoho_integrator* integrator, kyoho_particles* particles);
/* The total energy and its relative change since the run began. Either pointer may be null. */
KYOHO_API int kyoho_integrator_energy(kyoho_integrator* integrator, double* energy, double* error);
/* Writes a checkpoint, whole or not at all. */
KYOHO_API int kyoho_integrator_save(kyoho_integrator* integrator, const char* path);
KYOHO_API int kyoho_integrator_describe(const kyoho_integrator* integrator,
                                        kyoho_integrator_description* description);
/* The handler gets the warnings of a large energy error in place of stderr. Null undoes that. */
KYOHO_API int kyoho_integrator_set_warning_handler(kyoho_integrator* integrator,
                                                   void (*handler)(void* context, const char* text),
                                                   void* context);

#ifdef __cplusplus
}
#endif

#endif
