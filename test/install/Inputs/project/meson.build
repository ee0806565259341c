project('cipher', 'c', 'cpp', default_options: ['werror=true'])

cipher = library('cipher', 'cipher.c')
test('check', executable('check', 'check.c', link_with: cipher))
if host_machine.cpu_family() == 'riscv64'
  test('throw', executable('throw', 'throw.cpp', link_with: cipher))
endif
