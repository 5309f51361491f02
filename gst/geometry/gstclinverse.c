/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclinverse.h"

#include <math.h>

#define GRID 16 /* starting points along each side */
#define MAX_STEPS 20

/* In pixels of the input. A map of whole numbers comes no nearer than the second. */
#define FOUND 0.01
#define NEAR_ENOUGH 1.0

/* Slopes are taken over this many pixels each way, to see past the steps of such a map. */
#define REACH 2.0

typedef struct {
  gdouble x, y;
} Vector;

/* By how much the output's (@x, @y) misses @goal in the input. */
static Vector
miss (const GstCLMove *move, gdouble x, gdouble y, Vector goal)
{
  if (!move->func (move->data, &x, &y))
    return (Vector){ INFINITY, INFINITY };
  return (Vector){ x - goal.x, y - goal.y };
}

static gdouble
squared (Vector vector)
{
  return vector.x * vector.x + vector.y * vector.y;
}

static Vector
search_grid (const GstCLMove *move, Vector goal)
{
  Vector best = { 0, 0 };
  gdouble least = INFINITY;

  for (gint row = 0; row < GRID; row++) {
    for (gint column = 0; column < GRID; column++) {
      Vector at = { (column + 0.5) * move->width / GRID, (row + 0.5) * move->height / GRID };
      gdouble distance = squared (miss (move, at.x, at.y, goal));

      if (distance < least) {
        least = distance;
        best = at;
      }
    }
  }
  return best;
}

static Vector
slope (const GstCLMove *move, Vector at, gdouble x, gdouble y)
{
  Vector behind = miss (move, at.x - x * REACH, at.y - y * REACH, (Vector){ 0, 0 });
  Vector change = miss (move, at.x + x * REACH, at.y + y * REACH, behind);

  return (Vector){ change.x / (2 * REACH), change.y / (2 * REACH) };
}

/* Newton's method. */
gboolean
gst_cl_move_backwards (gconstpointer move, gdouble *x, gdouble *y)
{
  Vector goal = { *x, *y }, at = search_grid (move, goal);
  gdouble least = INFINITY;

  for (gint i = 0; i < MAX_STEPS && least > FOUND * FOUND && isfinite (squared (at)); i++) {
    Vector error = miss (move, at.x, at.y, goal);
    Vector across = slope (move, at, 1, 0), down = slope (move, at, 0, 1);
    gdouble determinant = across.x * down.y - across.y * down.x;

    if (squared (error) < least) {
      least = squared (error);
      *x = at.x;
      *y = at.y;
    }
    at.x -= (error.x * down.y - error.y * down.x) / determinant;
    at.y -= (across.x * error.y - across.y * error.x) / determinant;
  }
  return least <= NEAR_ENOUGH * NEAR_ENOUGH;
}
