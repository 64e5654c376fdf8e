! The C API (kyoho/kyoho.h) for Fortran. Compile this file with your program, since .mod files
! belong to one compiler. Every function returns a status. Addresses and rows begin at 0, and the
! optional arguments are the fields of the C structs.
module kyoho
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: kyoho_version, kyoho_last_error, kyoho_create, kyoho_destroy, kyoho_describe
  public :: kyoho_store, kyoho_store_many, kyoho_remove, kyoho_clear, kyoho_stored, kyoho_predicted
  public :: kyoho_set_time, kyoho_suspend_prediction, kyoho_start, kyoho_finish, kyoho_neighbours
  public :: kyoho_plummer, kyoho_integrator_create, kyoho_integrator_resume
  public :: kyoho_integrator_destroy, kyoho_integrator_advance, kyoho_integrator_particles
  public :: kyoho_integrator_energy, kyoho_integrator_save, kyoho_integrator_describe
  public :: kyoho_integrator_add, kyoho_integrator_remove, kyoho_integrator_kick
  public :: kyoho_integrator_move, kyoho_integrator_set_mass, kyoho_integrator_set_particles
  public :: kyoho_integrator_set_event_handler, kyoho_integrator_set_field_callback
  public :: kyoho_event_handler, kyoho_field_callback
  public :: kyoho_lend_particles, kyoho_take_particles  ! for the module kyoho_io

  integer, parameter, public :: KYOHO_OK = 0, KYOHO_BAD_ARGUMENT = 1, KYOHO_BAD_SETTING = 2, &
    KYOHO_NO_DEVICE = 3, KYOHO_DEVICE_FAILURE = 4, KYOHO_OUT_OF_MEMORY = 5, KYOHO_OVER_LIMIT = 6, &
    KYOHO_NOT_FINITE = 7, KYOHO_BAD_KERNEL = 8, KYOHO_BAD_SEQUENCE = 9, KYOHO_BAD_FILE = 10, &
    KYOHO_INTERNAL = 11
  integer, parameter, public :: KYOHO_PRECISION_SINGLE = 1, KYOHO_PRECISION_DOUBLE_SINGLE = 2, &
    KYOHO_PRECISION_DOUBLE = 3
  integer, parameter, public :: KYOHO_RESIDENT_OFF = 1, KYOHO_RESIDENT_ON = 2
  integer, parameter, public :: KYOHO_VERBOSE_ERRORS = 1, KYOHO_VERBOSE_DEVICE = 2, &
    KYOHO_VERBOSE_ALL = 3
  integer, parameter, public :: KYOHO_SKIP_SAME_ID = 0, KYOHO_SKIP_NOTHING = 1, &
    KYOHO_SKIP_NEIGHBOURS = 2
  integer, parameter, public :: KYOHO_ALL_SOURCES = -1
  integer, parameter, public :: KYOHO_COLLISIONS_NONE = 0, KYOHO_COLLISIONS_STOP = 1, &
    KYOHO_COLLISIONS_MERGE = 2
  integer, parameter, public :: KYOHO_EVENT_COLLISION = 0, KYOHO_EVENT_ESCAPE = 1
  integer, parameter, public :: KYOHO_ACTION_IGNORE = 0, KYOHO_ACTION_STOP = 1, &
    KYOHO_ACTION_REMOVE = 2
  integer, parameter :: regularisation_off = 1, regularisation_on = 2

  type, bind(c), public :: kyoho_gravity
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c), public :: kyoho_source
    integer(c_size_t) :: size = 0  ! set by this module
    integer(c_int32_t) :: id = 0
    real(c_double) :: mass = 0, time = 0, eps2 = 0
    real(c_double), dimension(3) :: position = 0, velocity = 0, acceleration = 0, jerk = 0, &
      snap = 0, crackle = 0, pop = 0, lock = 0
  end type

  type, bind(c), public :: kyoho_integrator
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! Without ids the particles are numbered from 1, and without velocities they are at rest.
  type, public :: kyoho_particles
    real(c_double), allocatable :: mass(:), position(:, :), velocity(:, :)  ! vectors are (3, count)
    integer(c_int64_t), allocatable :: id(:)
    real(c_double) :: time = 0
    integer(c_int64_t) :: snapshot = 0
    real(c_double), allocatable :: radius(:)  ! only collisions need them
    real(c_double) :: gravitational_constant = 0  ! G in their units; 0 if they state none
  end type

  type, bind(c), public :: kyoho_event_particle
    integer(c_int64_t) :: id
    integer(c_int) :: row
    real(c_double) :: mass, radius, position(3), velocity(3)
  end type

  type, bind(c), public :: kyoho_event
    integer(c_size_t) :: size
    integer(c_int) :: kind, proposed
    real(c_double) :: time
    integer(c_int) :: count
    type(kyoho_event_particle) :: particles(2)
  end type

  type, bind(c), public :: kyoho_c_particles
    integer(c_size_t) :: size = 0
    integer(c_int) :: count = 0
    real(c_double) :: time = 0
    integer(c_int64_t) :: snapshot = 0
    type(c_ptr) :: id = c_null_ptr, mass = c_null_ptr, position = c_null_ptr, &
      velocity = c_null_ptr, radius = c_null_ptr
    real(c_double) :: gravitational_constant = 0
    type(c_ptr) :: owner = c_null_ptr
  end type

  type, bind(c) :: c_settings
    integer(c_size_t) :: size = 0
    real(c_double) :: softening = 0, gravitational_constant = 0, eta = 0, max_step = 0
    integer(c_int) :: regularisation = 0, field_count = 0
    type(c_ptr) :: fields = c_null_ptr
    type(c_funptr) :: field_callback = c_null_funptr
    type(c_ptr) :: field_context = c_null_ptr
    integer(c_int) :: field_changes = 0, collisions = 0
    real(c_double) :: escape_radius = 0
  end type

  type, bind(c) :: c_run_description
    integer(c_size_t) :: size
    integer(c_int) :: count, order, precision
    real(c_double) :: time, start_time, max_step
    integer(c_int64_t) :: blocks, steps
    real(c_double) :: largest_energy_error
    integer(c_int) :: was_stopped
    type(c_ptr) :: devices
  end type

  type, bind(c) :: c_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: order = 0, precision = 0
    type(c_ptr) :: devices = c_null_ptr, kernel = c_null_ptr
    integer(c_int) :: threads = 0, blocks_per_multi = 0, resident = 0, verbose = 0
    integer(c_int) :: rank = 0, rank_count = 0
    type(c_funptr) :: gather = c_null_funptr
    type(c_ptr) :: gather_context = c_null_ptr
  end type

  type, bind(c) :: c_sources
    integer(c_size_t) :: size
    integer(c_int) :: count
    type(c_ptr) :: id, mass, time, eps2, motion(8)
  end type

  type, bind(c) :: c_targets
    integer(c_size_t) :: size
    integer(c_int) :: count
    type(c_ptr) :: id, motion(4)
    real(c_double) :: eps2
    type(c_ptr) :: eps2_each, radius2, lookahead
  end type

  type, bind(c) :: c_request
    integer(c_size_t) :: size
    integer(c_int) :: filter, nearest, ignore_source_eps2, mass_weighted
  end type

  type, bind(c) :: c_forces
    integer(c_size_t) :: size
    type(c_ptr) :: acceleration, jerk, snap, crackle, potential, nearest, nearest_r2
  end type

  type, bind(c) :: c_lists
    integer(c_size_t) :: size
    integer(c_int) :: count
    type(c_ptr) :: offsets, addresses, ids
  end type

  type, bind(c) :: c_description
    integer(c_size_t) :: size
    integer(c_int) :: source_count, order, precision
    real(c_double) :: time
    type(c_ptr) :: devices
  end type

  abstract interface
    integer(c_int) function kyoho_event_handler(context, event) bind(c)
      import
      type(c_ptr), value :: context
      type(kyoho_event), intent(in) :: event
    end function
    integer(c_int) function kyoho_field_callback(context, count, time, position, acceleration, &
        potential) bind(c)
      import
      type(c_ptr), value :: context
      integer(c_int), value :: count
      real(c_double), intent(in) :: time(count), position(3, count)
      real(c_double), intent(out) :: acceleration(3, count), potential(count)
    end function
  end interface

  interface
    type(c_ptr) function c_version() bind(c, name='kyoho_version')
      import
    end function
    type(c_ptr) function c_last_error() bind(c, name='kyoho_last_error')
      import
    end function
    integer(c_int) function c_create(handle, options) bind(c, name='kyoho_create')
      import
      type(c_ptr) :: handle
      type(c_options) :: options
    end function
    integer(c_int) function c_store(handle, address, source) bind(c, name='kyoho_store')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: address
      type(kyoho_source) :: source
    end function
    integer(c_int) function c_store_many(handle, first_address, sources) &
        bind(c, name='kyoho_store_many')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: first_address
      type(c_sources) :: sources
    end function
    integer(c_int) function c_remove(handle, address) bind(c, name='kyoho_remove')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: address
    end function
    integer(c_int) function c_clear(handle) bind(c, name='kyoho_clear')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_set_time(handle, time) bind(c, name='kyoho_set_time')
      import
      type(c_ptr), value :: handle
      real(c_double), value :: time
    end function
    integer(c_int) function c_suspend_prediction(handle) bind(c, name='kyoho_suspend_prediction')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_start(handle, source_count, targets, request) &
        bind(c, name='kyoho_start')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: source_count
      type(c_targets) :: targets
      type(c_request) :: request
    end function
    integer(c_int) function c_finish(handle, forces) bind(c, name='kyoho_finish')
      import
      type(c_ptr), value :: handle
      type(c_forces) :: forces
    end function
    integer(c_int) function c_neighbours(handle, lists) bind(c, name='kyoho_neighbours')
      import
      type(c_ptr), value :: handle
      type(c_lists) :: lists
    end function
    integer(c_int) function c_stored(handle, address, source, found) bind(c, name='kyoho_stored')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: address
      type(kyoho_source) :: source
      integer(c_int) :: found
    end function
    integer(c_int) function c_predicted(handle, address, source, found) &
        bind(c, name='kyoho_predicted')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: address
      type(kyoho_source) :: source
      integer(c_int) :: found
    end function
    integer(c_int) function c_describe(handle, description) bind(c, name='kyoho_describe')
      import
      type(c_ptr), value :: handle
      type(c_description) :: description
    end function
    subroutine c_destroy(handle) bind(c, name='kyoho_destroy')
      import
      type(c_ptr), value :: handle
    end subroutine
    integer(c_int) function c_plummer(particles, count, seed) &
        bind(c, name='kyoho_plummer')
      import
      type(kyoho_c_particles) :: particles
      integer(c_int), value :: count
      integer(c_int64_t), value :: seed
    end function
    integer(c_int) function c_integrator_create(handle, particles, settings, options) &
        bind(c, name='kyoho_integrator_create')
      import
      type(c_ptr) :: handle
      type(kyoho_c_particles) :: particles
      type(c_settings) :: settings
      type(c_options) :: options
    end function
    integer(c_int) function c_integrator_resume(handle, path, options) &
        bind(c, name='kyoho_integrator_resume')
      import
      type(c_ptr) :: handle
      character(kind=c_char) :: path(*)
      type(c_options) :: options
    end function
    integer(c_int) function c_integrator_advance(handle, until) &
        bind(c, name='kyoho_integrator_advance')
      import
      type(c_ptr), value :: handle
      real(c_double), value :: until
    end function
    integer(c_int) function c_integrator_particles(handle, particles) &
        bind(c, name='kyoho_integrator_particles')
      import
      type(c_ptr), value :: handle
      type(kyoho_c_particles) :: particles
    end function
    integer(c_int) function c_integrator_energy(handle, energy, error) &
        bind(c, name='kyoho_integrator_energy')
      import
      type(c_ptr), value :: handle
      real(c_double) :: energy, error
    end function
    integer(c_int) function c_integrator_save(handle, path) &
        bind(c, name='kyoho_integrator_save')
      import
      type(c_ptr), value :: handle
      character(kind=c_char) :: path(*)
    end function
    integer(c_int) function c_integrator_describe(handle, description) &
        bind(c, name='kyoho_integrator_describe')
      import
      type(c_ptr), value :: handle
      type(c_run_description) :: description
    end function
    integer(c_int) function c_integrator_set_event_handler(handle, handler, context) &
        bind(c, name='kyoho_integrator_set_event_handler')
      import
      type(c_ptr), value :: handle
      type(c_funptr), value :: handler
      type(c_ptr), value :: context
    end function
    integer(c_int) function c_integrator_set_field_callback(handle, callback, context) &
        bind(c, name='kyoho_integrator_set_field_callback')
      import
      type(c_ptr), value :: handle
      type(c_funptr), value :: callback
      type(c_ptr), value :: context
    end function
    integer(c_int) function c_integrator_add(handle, particles) &
        bind(c, name='kyoho_integrator_add')
      import
      type(c_ptr), value :: handle
      type(kyoho_c_particles) :: particles
    end function
    integer(c_int) function c_integrator_remove(handle, count, rows) &
        bind(c, name='kyoho_integrator_remove')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: count
      integer(c_int) :: rows(*)
    end function
    integer(c_int) function c_integrator_kick(handle, row, change) &
        bind(c, name='kyoho_integrator_kick')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: row
      real(c_double) :: change(3)
    end function
    integer(c_int) function c_integrator_move(handle, row, change) &
        bind(c, name='kyoho_integrator_move')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: row
      real(c_double) :: change(3)
    end function
    integer(c_int) function c_integrator_set_mass(handle, row, mass) &
        bind(c, name='kyoho_integrator_set_mass')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: row
      real(c_double), value :: mass
    end function
    integer(c_int) function c_integrator_set_particles(handle, particles) &
        bind(c, name='kyoho_integrator_set_particles')
      import
      type(c_ptr), value :: handle
      type(kyoho_c_particles) :: particles
    end function
    integer(c_int) function c_refuse(call, cause) bind(c, name='kyoho_refuse')
      import
      character(kind=c_char) :: call(*), cause(*)
    end function
    subroutine c_integrator_destroy(handle) bind(c, name='kyoho_integrator_destroy')
      import
      type(c_ptr), value :: handle
    end subroutine
    subroutine c_free_particles(particles) bind(c, name='kyoho_free_particles')
      import
      type(kyoho_c_particles) :: particles
    end subroutine
    integer(c_size_t) function c_strlen(string) bind(c, name='strlen')
      import
      type(c_ptr), value :: string
    end function
  end interface

contains

  function kyoho_version() result(version)
    character(:), allocatable :: version
    call copy_text(c_version(), version)
  end function

  function kyoho_last_error() result(message)
    character(:), allocatable :: message
    call copy_text(c_last_error(), message)
  end function

  integer function kyoho_create(gravity, order, precision, devices, kernel, threads, &
      blocks_per_multi, resident, verbose, rank, rank_count, gather, gather_context)
    type(kyoho_gravity), intent(out) :: gravity
    integer(c_int), intent(in), optional :: order, precision, threads, blocks_per_multi, resident, &
      verbose, rank, rank_count
    character(*), intent(in), optional :: devices, kernel
    type(c_funptr), intent(in), optional :: gather
    type(c_ptr), intent(in), optional :: gather_context
    character(:, c_char), allocatable, target :: devices_text, kernel_text
    type(c_options) :: options

    options = options_of(devices_text, kernel_text, order, precision, devices, kernel, verbose, &
      rank, rank_count, gather, gather_context)
    options%threads = or_zero(threads)
    options%blocks_per_multi = or_zero(blocks_per_multi)
    options%resident = or_zero(resident)
    kyoho_create = c_create(gravity%handle, options)
  end function

  subroutine kyoho_destroy(gravity)
    type(kyoho_gravity), intent(inout) :: gravity
    call c_destroy(gravity%handle)
    gravity%handle = c_null_ptr
  end subroutine

  integer function kyoho_store(gravity, address, source)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: address
    type(kyoho_source), intent(in) :: source
    type(kyoho_source) :: sized

    sized = source
    sized%size = c_sizeof(sized)
    kyoho_store = c_store(gravity%handle, address, sized)
  end function

  integer function kyoho_store_many(gravity, first_address, count, mass, position, velocity, &
      acceleration, jerk, snap, crackle, pop, lock, id, time, eps2)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: first_address, count
    real(c_double), intent(in), target :: mass(count), position(3, count)
    real(c_double), intent(in), target, optional, dimension(3, count) :: velocity, acceleration, &
      jerk, snap, crackle, pop, lock
    integer(c_int32_t), intent(in), target, optional :: id(count)
    real(c_double), intent(in), target, optional :: time(count), eps2(count)
    type(c_sources) :: sources

    sources = c_sources(c_sizeof(sources), count, integers(id), reals(mass), reals(time), &
      reals(eps2), [reals(position), reals(velocity), reals(acceleration), reals(jerk), &
      reals(snap), reals(crackle), reals(pop), reals(lock)])
    kyoho_store_many = c_store_many(gravity%handle, first_address, sources)
  end function

  integer function kyoho_remove(gravity, address)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: address
    kyoho_remove = c_remove(gravity%handle, address)
  end function

  integer function kyoho_clear(gravity)
    type(kyoho_gravity), intent(in) :: gravity
    kyoho_clear = c_clear(gravity%handle)
  end function

  integer function kyoho_set_time(gravity, time)
    type(kyoho_gravity), intent(in) :: gravity
    real(c_double), intent(in) :: time
    kyoho_set_time = c_set_time(gravity%handle, time)
  end function

  integer function kyoho_suspend_prediction(gravity)
    type(kyoho_gravity), intent(in) :: gravity
    kyoho_suspend_prediction = c_suspend_prediction(gravity%handle)
  end function

  integer function kyoho_start(gravity, count, position, velocity, acceleration, jerk, id, eps2, &
      eps2_each, radius2, lookahead, source_count, filter, nearest, ignore_source_eps2, &
      mass_weighted)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: count
    real(c_double), intent(in), target :: position(3, count)
    real(c_double), intent(in), target, optional, dimension(3, count) :: velocity, acceleration, jerk
    integer(c_int32_t), intent(in), target, optional :: id(count)
    real(c_double), intent(in), optional :: eps2
    real(c_double), intent(in), target, optional, dimension(count) :: eps2_each, radius2, lookahead
    integer(c_int), intent(in), optional :: source_count, filter
    logical, intent(in), optional :: nearest, ignore_source_eps2, mass_weighted
    type(c_targets) :: targets
    type(c_request) :: request
    integer(c_int) :: below

    targets = c_targets(c_sizeof(targets), count, integers(id), [reals(position), reals(velocity), &
      reals(acceleration), reals(jerk)], 0, reals(eps2_each), reals(radius2), reals(lookahead))
    if (present(eps2)) targets%eps2 = eps2
    request = c_request(c_sizeof(request), or_zero(filter), flag(nearest), &
      flag(ignore_source_eps2), flag(mass_weighted))
    below = KYOHO_ALL_SOURCES
    if (present(source_count)) below = source_count
    kyoho_start = c_start(gravity%handle, below, targets, request)
  end function

  integer function kyoho_finish(gravity, acceleration, jerk, snap, crackle, potential, nearest, &
      nearest_r2)
    type(kyoho_gravity), intent(in) :: gravity
    real(c_double), intent(inout), target, optional, dimension(3, *) :: acceleration, jerk, snap, &
      crackle
    real(c_double), intent(inout), target, optional :: potential(*), nearest_r2(*)
    integer(c_int32_t), intent(inout), target, optional :: nearest(*)
    type(c_forces) :: forces

    forces = c_forces(c_sizeof(forces), reals(acceleration), reals(jerk), reals(snap), &
      reals(crackle), reals(potential), integers(nearest), reals(nearest_r2))
    kyoho_finish = c_finish(gravity%handle, forces)
  end function

  ! Target i's neighbours are ids(offsets(i) + 1 : offsets(i + 1)).
  integer function kyoho_neighbours(gravity, offsets, ids, addresses)
    type(kyoho_gravity), intent(in) :: gravity
    integer, allocatable, intent(out) :: offsets(:)
    integer(c_int32_t), allocatable, intent(out), optional :: ids(:), addresses(:)
    type(c_lists) :: lists
    integer(c_size_t), pointer :: wide_offsets(:)

    lists%size = c_sizeof(lists)
    kyoho_neighbours = c_neighbours(gravity%handle, lists)
    if (kyoho_neighbours /= KYOHO_OK) return
    call c_f_pointer(lists%offsets, wide_offsets, [lists%count + 1])
    offsets = int(wide_offsets)
    if (present(ids)) call copy_integers(lists%ids, offsets(size(offsets)), ids)
    if (present(addresses)) call copy_integers(lists%addresses, offsets(size(offsets)), addresses)
  end function

  integer function kyoho_stored(gravity, address, source, found)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: address
    type(kyoho_source), intent(out) :: source
    logical, intent(out) :: found
    kyoho_stored = read_back(c_stored, gravity, address, source, found)
  end function

  integer function kyoho_predicted(gravity, address, source, found)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: address
    type(kyoho_source), intent(out) :: source
    logical, intent(out) :: found
    kyoho_predicted = read_back(c_predicted, gravity, address, source, found)
  end function

  integer function kyoho_describe(gravity, source_count, order, precision, time, devices)
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(out), optional :: source_count, order, precision
    real(c_double), intent(out), optional :: time
    character(:), allocatable, intent(out), optional :: devices
    type(c_description) :: description

    description%size = c_sizeof(description)
    kyoho_describe = c_describe(gravity%handle, description)
    if (kyoho_describe /= KYOHO_OK) return
    if (present(source_count)) source_count = description%source_count
    if (present(order)) order = description%order
    if (present(precision)) precision = description%precision
    if (present(time)) time = description%time
    if (present(devices)) call copy_text(description%devices, devices)
  end function

  integer function kyoho_plummer(particles, count, seed)
    type(kyoho_particles), intent(out) :: particles
    integer, intent(in) :: count, seed
    type(kyoho_c_particles) :: filled

    filled%size = c_sizeof(filled)
    kyoho_plummer = c_plummer(filled, count, int(seed, c_int64_t))
    call kyoho_take_particles(filled, particles)
  end function

  integer function kyoho_integrator_create(integrator, particles, softening, &
      gravitational_constant, eta, max_step, order, precision, devices, kernel, verbose, rank, &
      rank_count, gather, gather_context, regularisation, fields, field_callback, field_context, &
      field_changes, collisions, escape_radius)
    type(kyoho_integrator), intent(out) :: integrator
    type(kyoho_particles), intent(in), target :: particles
    real(c_double), intent(in), optional :: softening, gravitational_constant, eta, max_step
    integer(c_int), intent(in), optional :: order, precision, verbose, rank, rank_count
    character(*), intent(in), optional :: devices, kernel
    type(c_funptr), intent(in), optional :: gather
    type(c_ptr), intent(in), optional :: gather_context, field_context
    logical, intent(in), optional :: regularisation, field_changes
    character(*), intent(in), optional :: fields(:)
    procedure(kyoho_field_callback), optional :: field_callback
    integer(c_int), intent(in), optional :: collisions
    real(c_double), intent(in), optional :: escape_radius
    character(:, c_char), allocatable, target :: devices_text, kernel_text
    character(kind=c_char), allocatable, target :: field_texts(:, :)
    type(c_ptr), allocatable, target :: field_pointers(:)
    type(kyoho_c_particles) :: lent
    type(c_settings) :: settings
    integer :: k

    kyoho_integrator_create = kyoho_lend_particles(particles, lent)
    if (kyoho_integrator_create /= KYOHO_OK) return
    settings%size = c_sizeof(settings)
    if (present(softening)) settings%softening = softening
    if (present(gravitational_constant)) settings%gravitational_constant = gravitational_constant
    if (present(eta)) settings%eta = eta
    if (present(max_step)) settings%max_step = max_step
    if (present(regularisation)) then
      settings%regularisation = merge(regularisation_on, regularisation_off, regularisation)
    end if
    if (present(fields)) settings%field_count = size(fields)
    if (settings%field_count > 0) then
      allocate (field_texts(len(fields) + 1, size(fields)), field_pointers(size(fields)))
      do k = 1, size(fields)
        field_texts(:len_trim(fields(k)) + 1, k) = transfer(trim(fields(k))//c_null_char, ['a'])
        field_pointers(k) = c_loc(field_texts(1, k))
      end do
      settings%fields = c_loc(field_pointers)
    end if
    if (present(field_callback)) settings%field_callback = c_funloc(field_callback)
    settings%field_context = or_null(field_context)
    settings%field_changes = flag(field_changes)
    settings%collisions = or_zero(collisions)
    if (present(escape_radius)) settings%escape_radius = escape_radius
    kyoho_integrator_create = c_integrator_create(integrator%handle, lent, settings, &
      options_of(devices_text, kernel_text, order, precision, devices, kernel, verbose, rank, &
      rank_count, gather, gather_context))
  end function

  integer function kyoho_integrator_resume(integrator, path, devices, kernel, verbose, rank, &
      rank_count, gather, gather_context)
    type(kyoho_integrator), intent(out) :: integrator
    character(*), intent(in) :: path
    integer(c_int), intent(in), optional :: verbose, rank, rank_count
    character(*), intent(in), optional :: devices, kernel
    type(c_funptr), intent(in), optional :: gather
    type(c_ptr), intent(in), optional :: gather_context
    character(:, c_char), allocatable, target :: devices_text, kernel_text

    kyoho_integrator_resume = c_integrator_resume(integrator%handle, trim(path)//c_null_char, &
      options_of(devices_text, kernel_text, 0, 0, devices, kernel, verbose, rank, rank_count, &
      gather, gather_context))
  end function

  subroutine kyoho_integrator_destroy(integrator)
    type(kyoho_integrator), intent(inout) :: integrator
    call c_integrator_destroy(integrator%handle)
    integrator%handle = c_null_ptr
  end subroutine

  integer function kyoho_integrator_advance(integrator, until)
    type(kyoho_integrator), intent(in) :: integrator
    real(c_double), intent(in) :: until
    kyoho_integrator_advance = c_integrator_advance(integrator%handle, until)
  end function

  ! Without a handler, each event is left to the settings.
  integer function kyoho_integrator_set_event_handler(integrator, handler, context) result(status)
    type(kyoho_integrator), intent(in) :: integrator
    procedure(kyoho_event_handler), optional :: handler
    type(c_ptr), intent(in), optional :: context
    type(c_funptr) :: address

    address = c_null_funptr
    if (present(handler)) address = c_funloc(handler)
    status = c_integrator_set_event_handler(integrator%handle, address, or_null(context))
  end function

  integer function kyoho_integrator_set_field_callback(integrator, callback, context) result(status)
    type(kyoho_integrator), intent(in) :: integrator
    procedure(kyoho_field_callback) :: callback
    type(c_ptr), intent(in), optional :: context
    status = c_integrator_set_field_callback(integrator%handle, c_funloc(callback), &
      or_null(context))
  end function

  integer function kyoho_integrator_add(integrator, particles) result(status)
    type(kyoho_integrator), intent(in) :: integrator
    type(kyoho_particles), intent(in), target :: particles
    type(kyoho_c_particles) :: lent

    status = kyoho_lend_particles(particles, lent)
    if (status == KYOHO_OK) status = c_integrator_add(integrator%handle, lent)
  end function

  integer function kyoho_integrator_remove(integrator, rows)
    type(kyoho_integrator), intent(in) :: integrator
    integer(c_int), intent(in) :: rows(:)
    kyoho_integrator_remove = c_integrator_remove(integrator%handle, size(rows), rows)
  end function

  integer function kyoho_integrator_kick(integrator, row, change_of_velocity)
    type(kyoho_integrator), intent(in) :: integrator
    integer(c_int), intent(in) :: row
    real(c_double), intent(in) :: change_of_velocity(3)
    kyoho_integrator_kick = c_integrator_kick(integrator%handle, row, change_of_velocity)
  end function

  integer function kyoho_integrator_move(integrator, row, change_of_position)
    type(kyoho_integrator), intent(in) :: integrator
    integer(c_int), intent(in) :: row
    real(c_double), intent(in) :: change_of_position(3)
    kyoho_integrator_move = c_integrator_move(integrator%handle, row, change_of_position)
  end function

  integer function kyoho_integrator_set_mass(integrator, row, mass)
    type(kyoho_integrator), intent(in) :: integrator
    integer(c_int), intent(in) :: row
    real(c_double), intent(in) :: mass
    kyoho_integrator_set_mass = c_integrator_set_mass(integrator%handle, row, mass)
  end function

  integer function kyoho_integrator_set_particles(integrator, particles) result(status)
    type(kyoho_integrator), intent(in) :: integrator
    type(kyoho_particles), intent(in), target :: particles
    type(kyoho_c_particles) :: lent

    status = kyoho_lend_particles(particles, lent)
    if (status == KYOHO_OK) status = c_integrator_set_particles(integrator%handle, lent)
  end function

  integer function kyoho_integrator_particles(integrator, particles)
    type(kyoho_integrator), intent(in) :: integrator
    type(kyoho_particles), intent(inout) :: particles
    type(kyoho_c_particles) :: filled

    filled%size = c_sizeof(filled)
    kyoho_integrator_particles = c_integrator_particles(integrator%handle, filled)
    call kyoho_take_particles(filled, particles)
  end function

  integer function kyoho_integrator_energy(integrator, energy, error)
    type(kyoho_integrator), intent(in) :: integrator
    real(c_double), intent(out), optional :: energy, error
    real(c_double) :: total, change

    kyoho_integrator_energy = c_integrator_energy(integrator%handle, total, change)
    if (kyoho_integrator_energy /= KYOHO_OK) return
    if (present(energy)) energy = total
    if (present(error)) error = change
  end function

  integer function kyoho_integrator_save(integrator, path)
    type(kyoho_integrator), intent(in) :: integrator
    character(*), intent(in) :: path
    kyoho_integrator_save = c_integrator_save(integrator%handle, trim(path)//c_null_char)
  end function

  integer function kyoho_integrator_describe(integrator, count, order, precision, time, &
      start_time, max_step, blocks, steps, largest_energy_error, devices, was_stopped)
    type(kyoho_integrator), intent(in) :: integrator
    integer(c_int), intent(out), optional :: count, order, precision
    real(c_double), intent(out), optional :: time, start_time, max_step, largest_energy_error
    integer(c_int64_t), intent(out), optional :: blocks, steps
    character(:), allocatable, intent(out), optional :: devices
    logical, intent(out), optional :: was_stopped
    type(c_run_description) :: run

    run%size = c_sizeof(run)
    kyoho_integrator_describe = c_integrator_describe(integrator%handle, run)
    if (kyoho_integrator_describe /= KYOHO_OK) return
    if (present(count)) count = run%count
    if (present(order)) order = run%order
    if (present(precision)) precision = run%precision
    if (present(time)) time = run%time
    if (present(start_time)) start_time = run%start_time
    if (present(max_step)) max_step = run%max_step
    if (present(blocks)) blocks = run%blocks
    if (present(steps)) steps = run%steps
    if (present(largest_energy_error)) largest_energy_error = run%largest_energy_error
    if (present(devices)) call copy_text(run%devices, devices)
    if (present(was_stopped)) was_stopped = run%was_stopped /= 0
  end function

  ! Points `lent` at the arrays, if their shapes agree.
  integer function kyoho_lend_particles(particles, lent)
    type(kyoho_particles), intent(in), target :: particles
    type(kyoho_c_particles), intent(out) :: lent
    logical :: agree

    lent%size = c_sizeof(lent)
    lent%time = particles%time
    lent%snapshot = particles%snapshot
    lent%gravitational_constant = particles%gravitational_constant
    if (allocated(particles%mass)) lent%count = size(particles%mass)
    agree = allocated(particles%position)
    if (agree) agree = all(shape(particles%position) == [3, lent%count])
    if (allocated(particles%velocity)) then
      agree = agree .and. all(shape(particles%velocity) == [3, lent%count])
    end if
    if (allocated(particles%id)) agree = agree .and. size(particles%id) == lent%count
    if (allocated(particles%radius)) agree = agree .and. size(particles%radius) == lent%count
    if (.not. agree) then
      kyoho_lend_particles = c_refuse('particles'//c_null_char, 'for N masses there must be '// &
        '(3, N) positions, and (3, N) velocities, N ids and N radii if any'//c_null_char)
      return
    end if
    kyoho_lend_particles = KYOHO_OK
    if (lent%count == 0) return
    lent%mass = c_loc(particles%mass)
    lent%position = c_loc(particles%position)
    if (allocated(particles%velocity)) lent%velocity = c_loc(particles%velocity)
    if (allocated(particles%id)) lent%id = c_loc(particles%id)
    if (allocated(particles%radius)) lent%radius = c_loc(particles%radius)
  end function

  ! Copies and frees what a call has filled. After a failed call it does nothing.
  subroutine kyoho_take_particles(filled, particles)
    type(kyoho_c_particles), intent(inout) :: filled
    type(kyoho_particles), intent(inout) :: particles
    real(c_double), pointer :: mass(:), position(:, :), velocity(:, :), radius(:)
    integer(c_int64_t), pointer :: id(:)

    if (.not. c_associated(filled%owner)) return
    call c_f_pointer(filled%mass, mass, [filled%count])
    call c_f_pointer(filled%position, position, [3, filled%count])
    call c_f_pointer(filled%velocity, velocity, [3, filled%count])
    call c_f_pointer(filled%id, id, [filled%count])
    particles = kyoho_particles(mass, position, velocity, id, filled%time, filled%snapshot)
    particles%gravitational_constant = filled%gravitational_constant
    if (c_associated(filled%radius)) then
      call c_f_pointer(filled%radius, radius, [filled%count])
      particles%radius = radius
    end if
    call c_free_particles(filled)
  end subroutine

  ! The options point into the two texts, which the caller keeps.
  type(c_options) function options_of(devices_text, kernel_text, order, precision, devices, &
      kernel, verbose, rank, rank_count, gather, gather_context) result(options)
    character(:, c_char), allocatable, target, intent(inout) :: devices_text, kernel_text
    integer(c_int), intent(in), optional :: order, precision, verbose, rank, rank_count
    character(*), intent(in), optional :: devices, kernel
    type(c_funptr), intent(in), optional :: gather
    type(c_ptr), intent(in), optional :: gather_context

    options = c_options(order=or_zero(order), precision=or_zero(precision), &
      verbose=or_zero(verbose), rank=or_zero(rank), rank_count=or_zero(rank_count))
    options%size = c_sizeof(options)
    if (present(devices)) then
      devices_text = trim(devices)//c_null_char
      options%devices = c_loc(devices_text)
    end if
    if (present(kernel)) then
      kernel_text = trim(kernel)//c_null_char
      options%kernel = c_loc(kernel_text)
    end if
    if (present(gather)) options%gather = gather
    if (present(gather_context)) options%gather_context = gather_context
  end function

  integer function read_back(reader, gravity, address, source, found)
    procedure(c_stored) :: reader
    type(kyoho_gravity), intent(in) :: gravity
    integer(c_int), intent(in) :: address
    type(kyoho_source), intent(out) :: source
    logical, intent(out) :: found
    integer(c_int) :: c_found

    source%size = c_sizeof(source)
    c_found = 0
    read_back = reader(gravity%handle, address, source, c_found)
    found = c_found /= 0
  end function

  type(c_ptr) function reals(array)
    real(c_double), target, optional :: array(*)
    reals = c_null_ptr
    if (present(array)) reals = c_loc(array)
  end function

  type(c_ptr) function integers(array)
    integer(c_int32_t), target, optional :: array(*)
    integers = c_null_ptr
    if (present(array)) integers = c_loc(array)
  end function

  integer(c_int) function or_zero(number)
    integer(c_int), intent(in), optional :: number
    or_zero = 0
    if (present(number)) or_zero = number
  end function

  type(c_ptr) function or_null(address)
    type(c_ptr), intent(in), optional :: address
    or_null = c_null_ptr
    if (present(address)) or_null = address
  end function

  integer(c_int) function flag(truth)
    logical, intent(in), optional :: truth
    flag = 0
    if (present(truth)) flag = merge(1, 0, truth)
  end function

  subroutine copy_integers(from, count, copy)
    type(c_ptr), intent(in) :: from
    integer, intent(in) :: count
    integer(c_int32_t), allocatable, intent(out) :: copy(:)
    integer(c_int32_t), pointer :: entries(:)

    allocate (copy(count))
    if (count == 0) return
    call c_f_pointer(from, entries, [count])
    copy(:) = entries
  end subroutine

  subroutine copy_text(from, copy)
    type(c_ptr), intent(in) :: from
    character(:), allocatable, intent(out) :: copy
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(from, letters, [c_strlen(from)])
    allocate (character(size(letters)) :: copy)
    copy(:) = transfer(letters, copy)
  end subroutine

end module
