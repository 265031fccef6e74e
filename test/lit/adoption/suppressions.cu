// RUN: %check-marks %s
// RUN: %exits 1 cuda-lint %s | FileCheck %s
// CHECK: unknown rule 'uncoalesed-access'; the nearest is 'uncoalesced-access'
// CHECK: 7 findings suppressed

__global__ void k(float *a, const char **text) {
  const int i = 2 * threadIdx.x;
  a[i] = 0; // NOLINT(cuda-uncoalesced-access): the other half is written later
  a[i + 64] = 0; // NOLINT
  a[i + 128] = 0; /* NOLINT(bugprone-macro-parentheses, cuda-*-access) */
  // NOLINTNEXTLINE(cuda-uncoalesced-access)
  a[i + 192] = 0;
  a[i +
    256] = 0; // NOLINT(cuda-uncoalesced-access)
  // NOLINTBEGIN(cuda-uncoalesced-access)
  a[i + 320] = 0;
  a[i + 384] = 0;
  // NOLINTEND(cuda-uncoalesced-access)

  a[i + 448] = 0; /* NOLINT(misc-*) */ // expect: uncoalesced-access
  a[i + 512] = sizeof "// NOLINT"; // expect: uncoalesced-access
  a[i + 576] = 0; /* NOLINT(cuda-uncoalesed-access) */ // expect: uncoalesced-access // expect: bad-suppression
  a[0] = 0; /* NOLINT(cuda-bank-conflict) */ // expect: bad-suppression
  a[1] = 0; // NOLINT(cuda-bank-conflict, cuda-bad-suppression)
  a[2] = 0; // NOLINT(cuda-bank-conflict-of-no-tool, cuda-bad-suppression)
#ifdef OTHER_BUILD
  a[i] = 0; // NOLINT(cuda-uncoalesced-access)
#endif
  /* NOLINTBEGIN(cuda-uncoalesced-access) */ // expect: bad-suppression
  a[i + 640] = 0; // expect: uncoalesced-access
}
