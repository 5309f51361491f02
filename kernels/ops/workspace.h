/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A work-group's own memory: see gst_cl_run_in_workspaces. */

#if LOCAL_WORKSPACE
#define SHARED local
#define SHARED_FENCE CLK_LOCAL_MEM_FENCE
#else
#define SHARED global
#define SHARED_FENCE CLK_GLOBAL_MEM_FENCE
#endif

/* How many other groups' workspaces come before this one's. */
#define WORKSPACE_SLOT \
  (LOCAL_WORKSPACE ? 0 : get_group_id (1) * get_num_groups (0) + get_group_id (0))
