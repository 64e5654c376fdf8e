/* The outcome of comparing `real` numbers. Code whose `real` is a vector defines these itself. The
   operators are the bitwise ones, so that they never become branches. */
#ifndef KYOHO_BOOL
#define KYOHO_BOOL bool
#define KYOHO_AND(a, b) ((a) & (b))
#define KYOHO_OR(a, b) ((a) | (b))
#endif

/* The same for code that chooses between numbers. KYOHO_INT holds a small whole number for each
   lane, and KYOHO_ALL says whether something is true of every lane. */
#ifndef KYOHO_INT
#define KYOHO_INT int
#define KYOHO_SELECT(condition, yes, no) ((condition) ? (yes) : (no))
#define KYOHO_ALL(condition) (condition)
#endif
