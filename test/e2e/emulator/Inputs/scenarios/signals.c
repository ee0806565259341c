// A signal saves the tables, and the return from its handler restores them.
#include "scenario.h"
#include <setjmp.h>

HANDLER(clobber) {
  cx_ptlclr();
  fill(99);
  cx_ptltag(99);
  ++handled;
}

SCENARIO(sigreturn_restores_tables_ownership_tag_and_misses) {
  on_signal(USR1, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7) && cx_ptlchk(99) == -1);
  cx_ptltag(3);
  CHECK(cx_ptlchk(4) == 1);
  send_signal(USR1);
  CHECK(cx_ptlchk(99) == 2 && cx_ptlchk(3) == 0 && handled == 2);
}

SCENARIO(handler_that_is_called_saves_nothing) {
  handler_fn *volatile function = clobber;
  function(0, 0, 0);
  on_signal(USR1, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7));
  function(0, 0, 0);
  CHECK(holds(99) && handled == 3);
}

SCENARIO(handler_that_ran_before_is_seen_with_no_free_descriptor) {
  use_up_descriptors();
  handler_that_is_called_saves_nothing();
}

HANDLER(fill_then_chain) {
  fill(8);
  __attribute__((musttail)) return ((handler_fn *volatile){clobber})(
      number, info, context);
}

SCENARIO(handler_may_tail_call_another) {
  on_signal(USR1, fill_then_chain);
  on_signal(USR2, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7) && handled == 1);
}

HANDLER(nest) {
  int depth = ++handled;
  CHECK(holds(depth - 1));
  fill(depth);
  if (depth != 200)
    send_signal(USR1);
  CHECK(holds(depth));
}

SCENARIO(nested_handlers_inherit_and_restore) {
  on_signal(USR1, nest);
  fill(0);
  send_signal(USR1);
  CHECK(holds(0) && handled == 200);
}

SCENARIO(signals_may_arrive_together) {
  on_signal(USR1, clobber);
  on_signal(USR2, fill_then_chain);
  set_blocked_signals(UINT64_MAX);
  send_signal(USR1);
  send_signal(USR2);
  fill(7);
  set_blocked_signals(0);
  CHECK(holds(7) && handled == 2);
}

SCENARIO(tables_take_no_room_on_an_alternate_stack) {
  char *pages = map(0, 9 * PAGE, NO_ACCESS);
  set_alternate_stack(map(pages + 8 * PAGE, PAGE, READ_WRITE), PAGE);
  on_signal(USR1, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7) && handled == 1);
}

static jmp_buf escape;

HANDLER(jump_out) {
  fill(8);
  longjmp(escape, 1);
}

static void signal_from_depth(unsigned depth) {
  *(volatile char *)__builtin_alloca(16 * depth + 1) = 0;
  if (!setjmp(escape))
    send_signal(USR2);
}

// Saved tables that were never forgotten would take 300 MB.
HANDLER(abandon_many_frames) {
  for (unsigned i = 0; i != 20000; ++i)
    signal_from_depth(i % 1000);
  CHECK(holds(8));
}

SCENARIO(longjmp_keeps_the_handlers_tables_and_the_outer_frame) {
  on_signal(USR1, abandon_many_frames);
  on_signal(USR2, jump_out);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7));
}

enum { SCRATCH = 0x7c5ca000 };

HANDLER(expect_wiped) {
  CHECK(holds(0) && cx_ptlchk(SCRATCH) == 1);
  ++handled;
}

SCENARIO(handlers_do_not_see_scratch_tables_but_return_to_them) {
  on_signal(USR1, expect_wiped);
  on_signal(USR2, expect_wiped);
  set_blocked_signals(UINT64_MAX);
  send_signal(USR1);
  send_signal(USR2);
  cx_ptltag(SCRATCH);
  fill(7);
  set_blocked_signals(0);
  CHECK(handled == 2 && holds(7) && cx_ptlchk(SCRATCH) == -1);
}

HANDLER(only_jump_out) { longjmp(escape, 1); }

static int survives_longjmp(void) {
  fill(7);
  if (!setjmp(escape))
    send_signal(USR1);
  return holds(7);
}

SCENARIO(longjmp_leaves_only_scratch_tables_wiped) {
  on_signal(USR1, only_jump_out);
  cx_ptltag(SCRATCH);
  CHECK(!survives_longjmp() && holds(0));
  cx_ptltag(SCRATCH + 1);
  CHECK(survives_longjmp());
  cx_ptltag(SCRATCH);
  cx_ptlclr();
  CHECK(survives_longjmp());
}

#ifdef __GLIBC__
#include <ucontext.h>

static ucontext_t first, second;

HANDLER(switch_context) {
  fill(99);
  if (number == USR1)
    swapcontext(&first, &second);
  else
    swapcontext(&second, &first);
}

static void coroutine(void) {
  fill(8);
  send_signal(USR2);
  handled = holds(8);
}

SCENARIO(handlers_may_return_in_any_order) {
  on_signal(USR1, switch_context);
  on_signal(USR2, switch_context);
  getcontext(&second);
  second.uc_stack.ss_sp = map(0, 16 * PAGE, READ_WRITE);
  second.uc_stack.ss_size = 16 * PAGE;
  second.uc_link = &first;
  makecontext(&second, coroutine, 0);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7));
  swapcontext(&first, &second);
  CHECK(handled);
}
#endif
