! The integrator and the particle files through the Fortran modules, on a circular binary.
program test_integrator_module
  use, intrinsic :: iso_c_binding, only: dp => c_double, long => c_int64_t
  use checks
  use kyoho
  use kyoho_io
  implicit none
  real(dp), parameter :: pi = acos(-1.0_dp)
  type(kyoho_particles) :: pair, later, read_back
  type(kyoho_integrator) :: run
  real(dp) :: energy, error, time, start_time, max_step
  integer(long) :: blocks, steps
  integer :: count, order, precision
  character(:), allocatable :: devices
  character(40) :: padded = 'module.ckpt'

  pair%mass = [1, 1]
  pair%position = reshape([-1, 0, 1, 0], [2, 2])
  call check(kyoho_integrator_create(run, pair) == KYOHO_BAD_ARGUMENT, 'a bad shape is refused')
  call check(index(kyoho_last_error(), '(3, N) positions') > 0, 'its message')
  pair%position = reshape([-1, 0, 0, 1, 0, 0], [3, 2])
  pair%velocity = reshape([0, -1, 0, 0, 1, 0], [3, 2])
  pair%id = [7, 9]
  pair%time = 2
  call must(kyoho_integrator_create(run, pair, gravitational_constant=4.0_dp, eta=0.1_dp, &
    max_step=0.3_dp, order=8, devices='cpu', regularisation=.false.))
  call must(kyoho_integrator_advance(run, 3.0_dp))
  call must(kyoho_integrator_save(run, padded))
  call kyoho_integrator_destroy(run)

  call check(kyoho_integrator_resume(run, 'no such file') == KYOHO_BAD_FILE, 'a missing file')
  call check(index(kyoho_last_error(), 'no such file: cannot open') > 0, 'its name')
  call must(kyoho_integrator_resume(run, padded))
  call must(kyoho_integrator_advance(run, 2 + pi))
  call must(kyoho_integrator_particles(run, later))
  call check(all(abs(later%position + pair%position) < 1e-10_dp), 'half an orbit')
  call check(all(later%id == [7, 9]), 'the ids')
  call must(kyoho_integrator_energy(run, energy, error))
  call check(abs(energy + 1) < 1e-10_dp .and. abs(error) < 1e-10_dp, 'the energy')
  call must(kyoho_integrator_describe(run, count, order, precision, time, start_time, max_step, &
    blocks, steps, error, devices))
  call check(count == 2 .and. order == 8 .and. precision == KYOHO_PRECISION_DOUBLE, 'the scheme')
  call check(all(abs([time, start_time, max_step] - [2 + pi, 2.0_dp, 0.25_dp]) <= 0), 'the times')
  call check(steps == 2*blocks .and. error < 1e-10_dp .and. devices(1:3) == 'cpu', 'the rest')
  call kyoho_integrator_destroy(run)

  call must(kyoho_write_particles(later, 'module.txt', format='csv'))
  call must(kyoho_read_particles(read_back, 'module.txt'))
  call check(all(abs(read_back%velocity - later%velocity) <= 0), 'a file keeps the bits')
  call must(kyoho_write_particles(later, 'module.txt'))
  call must(kyoho_read_particles(read_back, 'module.txt', '_,m,vx,vy,vz,x,y,z', skip_lines=3))
  call check(all(abs(read_back%position - later%velocity) <= 0), 'columns')

  pair%gravitational_constant = 4
  call must(kyoho_write_particles(pair, 'module.txt'))
  call must(kyoho_read_particles(read_back, 'module.txt'))
  call must(kyoho_integrator_create(run, read_back, devices='cpu'))
  call must(kyoho_integrator_energy(run, energy))
  call check(abs(energy + 1) < 1e-10_dp, 'the G of a file reaches the run')
  call kyoho_integrator_destroy(run)

end program
