// What generated code uses to test its dealings with the machine: mappings,
// interrupts, signals, harts and the stack. The native build has the same
// results with none of the events.

#ifndef FUZZ_MACHINE_H
#define FUZZ_MACHINE_H

#include "fuzz.h"

#include <stddef.h>
#include <xcrypt.h>

#define NOINLINE __attribute__((noinline))

#ifdef __riscv
#define INTERRUPT(...) __attribute__((interrupt(__VA_ARGS__)))
#define ALWAYS_INLINE_CALL __attribute__((always_inline))
// For the functions below, which use only the integer registers.
#define CALL_IN_ASSEMBLY(Function)                                             \
  __asm__ volatile("call " #Function ::                                        \
                       : "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0", \
                         "a1", "a2", "a3", "a4", "a5", "a6", "a7", "memory")
#else
#define INTERRUPT(...)
#define ALWAYS_INLINE_CALL
#define CALL_IN_ASSEMBLY(Function) Function()
#endif

typedef u64 Cipher(PARAMETERS);

// Ends the driver's ownership of the on-chip tables, if it has them.
void releaseTables(void);
int driverOwnsTables(void);

// Fails the function that is being tested, with this reason.
void complain(const char *Reason);

// A copy of at most 16 KiB, in which a page starts at `Offset`. There is room
// for one at a time.
void *split(const void *Data, unsigned Size, unsigned Offset);
// Takes that page and those after it away, until the next `split`.
void shrink(void);

// An event comes with the first access at or beyond `Offset` in the input or
// the context, or else when the cipher has returned.
enum Buffer { InInput, InContext };

// Runs `Handler`, an interrupt function, in the middle of `Function`.
u64 interruptAt(enum Buffer Where, unsigned Offset, void (*Handler)(void),
                Cipher *Function, PARAMETERS);

// Leaves `Function` by a jump out of a signal handler, and checks what stays on
// chip. It runs on copies of the context and the output.
void abandonAt(enum Buffer Where, unsigned Offset, Cipher *Function,
               PARAMETERS);

// Runs `Function` as a fiber, which may call `migrate`. That writes nothing,
// but returns as if on a hart that has cached other contents for the context
// and for the fiber's stack.
u64 runFiber(Cipher *Function, PARAMETERS);
void migrate(void);

// Runs `Function`, whose calls nest `Frames` deep, and records the stack that
// it uses for each frame. A call is short if N is at most 2.
u64 measureStack(unsigned Frames, Cipher *Function, PARAMETERS);
// Records the stack that so many frames hold while they call this.
void noteStack(unsigned Frames);
// For the driver: prints and forgets those records, if there are any.
void printStackUse(void);

#endif // FUZZ_MACHINE_H
