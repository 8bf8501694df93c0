// Generated from the server's OpenAPI document by `npm run generate -w client`. Do not edit.

export interface paths {
  "/api/auth.me": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The calling key, with its scopes and projects.
     * @description Any key may call it.
     */
    post: operations["auth.me"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/keys.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Makes a key that reaches no further than the caller's.
     * @description It needs the scope keys.create.
     */
    post: operations["keys.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/keys.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The keys of the caller's projects.
     * @description It needs the scope keys.list.
     */
    post: operations["keys.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/keys.revoke": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ends a key at once. That of the last administrator needs confirming.
     * @description It needs the scope keys.revoke.
     */
    post: operations["keys.revoke"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/projects.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Makes a project. Without origins it records any site.
     * @description It needs the scope projects.create.
     */
    post: operations["projects.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/projects.update": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Sets the sites that a project may record, or the link to its tracing tool. With no sites it records any.
     * @description It needs the scope projects.update.
     */
    post: operations["projects.update"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/projects.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * One project.
     * @description Any key may call it.
     */
    post: operations["projects.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/projects.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The caller's projects.
     * @description Any key may call it.
     */
    post: operations["projects.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/policies.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A version of the project's redaction policy.
     * @description It needs the scope policies.get.
     */
    post: operations["policies.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/policies.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Stores a new version of the policy, for what is uploaded from now on.
     * @description It needs the scope policies.set.
     */
    post: operations["policies.set"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/policies.apply": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Runs the current policy over what is stored.
     * @description It needs the scope policies.apply.
     */
    post: operations["policies.apply"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/policies.progress": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * How far the applied policy has come.
     * @description It needs one of the scopes policies.progress, policies.apply.
     */
    post: operations["policies.progress"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Opens a thread about a page. Recordings, media and diagnostics go on it.
     * @description It needs the scope threads.create.
     */
    post: operations["threads.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A thread with its discussion and the latest version of each image and video.
     * @description It needs the scope threads.get.
     */
    post: operations["threads.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Threads, newest first.
     * @description It needs the scope threads.list.
     */
    post: operations["threads.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.reply": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds to a thread's discussion.
     * @description It needs the scope threads.reply.
     */
    post: operations["threads.reply"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.publish": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ends a thread's time as a draft.
     * @description It needs one of the scopes threads.publish, threads.create.
     */
    post: operations["threads.publish"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.removePoint": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Removes a point and its comment from a thread. A reviewer may remove their own, and an administrator any.
     * @description It needs the scope threads.removePoint.
     */
    post: operations["threads.removePoint"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/notes.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds a private note, which no thread, export or MCP tool shows.
     * @description It needs the scope notes.create.
     */
    post: operations["notes.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/notes.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A thread's private notes, oldest first.
     * @description It needs the scope notes.list.
     */
    post: operations["notes.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/shares.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Makes a link that reads one thread without a key, until it expires or is revoked.
     * @description It needs the scope shares.create.
     */
    post: operations["shares.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/shares.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A thread's links that still work, oldest first.
     * @description It needs the scope shares.list.
     */
    post: operations["shares.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/shares.revoke": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ends a link at once.
     * @description It needs the scope shares.revoke.
     */
    post: operations["shares.revoke"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.upload": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds an image to a thread: a screenshot, a saved frame of a recording, or a new version of either.
     * @description It needs the scope assets.upload.
     */
    post: operations["assets.upload"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.uploadVideo": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds a WebM video to a thread.
     * @description It needs one of the scopes assets.uploadVideo, assets.upload.
     */
    post: operations["assets.uploadVideo"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * What is known of an image or a video, and a preview of an image if asked.
     * @description It needs the scope assets.get.
     */
    post: operations["assets.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Images and videos with their earlier versions, oldest first.
     * @description It needs the scope assets.list.
     */
    post: operations["assets.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.review": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Approves or rejects a file's pixels. This scope also opens the files that are pending or rejected.
     * @description It needs the scope assets.review.
     */
    post: operations["assets.review"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.approveAll": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Approves all of a thread's pending media.
     * @description It needs one of the scopes assets.approveAll, assets.review.
     */
    post: operations["assets.approveAll"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/diagnostics.begin": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Begins a diagnostic archive on a thread.
     * @description It needs the scope diagnostics.begin.
     */
    post: operations["diagnostics.begin"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/diagnostics.putChunk": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Stores up to 2 MiB of one of an archive's files, sealed.
     * @description It needs one of the scopes diagnostics.putChunk, diagnostics.begin.
     */
    post: operations["diagnostics.putChunk"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/diagnostics.finalize": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Checks an archive against its manifest, and has it sanitized.
     * @description It needs one of the scopes diagnostics.finalize, diagnostics.begin.
     */
    post: operations["diagnostics.finalize"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/diagnostics.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A thread's diagnostic archives, each with its status.
     * @description It needs the scope diagnostics.list.
     */
    post: operations["diagnostics.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/diagnostics.describe": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * An archive with its manifest, which also names the files that were left out.
     * @description It needs the scope diagnostics.describe.
     */
    post: operations["diagnostics.describe"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/diagnostics.read": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Up to 32 KiB of a sanitized file of an archive.
     * @description It needs the scope diagnostics.read.
     */
    post: operations["diagnostics.read"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.upload": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds a recording to a thread. The answer comes once it is durable.
     * @description It needs the scope recordings.upload.
     */
    post: operations["recordings.upload"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.import": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Makes a recording of a Recording v1, rrweb, PostHog, Sentry, HAR or Playwright trace file, which is the body.
     * @description It needs one of the scopes recordings.import, recordings.upload.
     */
    post: operations["recordings.import"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.status": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A recording's summary and state. It can wait until the recording is indexed or rejected.
     * @description It needs one of the scopes recordings.status, recordings.upload, recordings.import, recordings.get, recordings.list.
     */
    post: operations["recordings.status"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Summaries of recordings, newest first.
     * @description It needs the scope recordings.list.
     */
    post: operations["recordings.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.search": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Finds recordings, newest first, by time, URL, text, subject, tag, error group, HTTP status and signal. Each comes with where it matched.
     * @description It needs the scope recordings.search.
     */
    post: operations["recordings.search"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.problems": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * How many errors and failed requests each of some recordings has. Those that are not indexed are left out.
     * @description It needs the scope recordings.problems.
     */
    post: operations["recordings.problems"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.changes": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * What has happened to recordings since a cursor, in order and without gaps. It can wait for the next change.
     * @description It needs one of the scopes recordings.changes, recordings.list.
     */
    post: operations["recordings.changes"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.digest": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * What went wrong in a recording, in a few kilobytes: errors, failed requests, the actions before them, and what was not captured. Start here.
     * @description It needs one of the scopes recordings.digest, recordings.events, recordings.get.
     */
    post: operations["recordings.digest"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.events": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A page of a recording's events, chosen by type and time.
     * @description It needs the scope recordings.events.
     */
    post: operations["recordings.events"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.locate": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Maps a moment of a recording to its video, or back, and lists what the video does not show.
     * @description It needs one of the scopes recordings.locate, recordings.get.
     */
    post: operations["recordings.locate"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A whole recording, for playback. It can have many megabytes.
     * @description It needs the scope recordings.get.
     */
    post: operations["recordings.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.export": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A whole recording, with its thread and its redaction report.
     * @description It needs the scopes recordings.export and threads.get.
     */
    post: operations["recordings.export"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.stack": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The stack of a console event, with each frame's original file, line and function, and the source around it.
     * @description It needs one of the scopes recordings.stack, recordings.events, recordings.get.
     */
    post: operations["recordings.stack"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.tracing": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The trace id and the server's id of the request that a network event begins, and the link to them.
     * @description It needs one of the scopes recordings.tracing, recordings.events, recordings.get.
     */
    post: operations["recordings.tracing"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.assets": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The stylesheets, fonts and images that the project's releases have for a recording's replay.
     * @description It needs one of the scopes recordings.assets, recordings.events, recordings.get.
     */
    post: operations["recordings.assets"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/errors.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A project's error groups, those that reached the most people first, with their trends and releases.
     * @description It needs the scope errors.list.
     */
    post: operations["errors.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/errors.resolve": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Marks an error group as resolved, or opens it again.
     * @description It needs the scope errors.resolve.
     */
    post: operations["errors.resolve"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/sql.query": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Runs read-only SQL. The tables are events, console, network, activity, performance, vitals, recordings, sessions, coverage, redactions and runs; DESCRIBE gives a table's columns.
     * @description It needs the scope sql.query.
     */
    post: operations["sql.query"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/releases.uploadAsset": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds a stylesheet, a font or an image to a release, for the replays of its pages.
     * @description It needs the scope releases.uploadAsset.
     */
    post: operations["releases.uploadAsset"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/releases.uploadMap": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Adds a script's source map to a release. The stacks that are stored already are mapped soon after.
     * @description It needs the scope releases.uploadMap.
     */
    post: operations["releases.uploadMap"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/releases.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A project's releases, newest first.
     * @description It needs the scope releases.list.
     */
    post: operations["releases.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/releases.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Deletes a release's assets and source maps.
     * @description It needs the scope releases.delete.
     */
    post: operations["releases.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/sessions.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Visitors' sessions, newest first.
     * @description It needs one of the scopes sessions.list, recordings.list.
     */
    post: operations["sessions.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/sessions.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A session with its tabs, its gaps and its recordings, which are read like any other.
     * @description It needs one of the scopes sessions.get, recordings.list.
     */
    post: operations["sessions.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/sessions.flush": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Returns once every acknowledged segment of a session is readable. The session may go on.
     * @description It needs one of the scopes sessions.flush, sessions.get.
     */
    post: operations["sessions.flush"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recorder.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * How the project's sites are recorded, whether anything has come, and what was refused.
     * @description It needs the scope recorder.get.
     */
    post: operations["recorder.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recorder.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Changes sampling, masking and rates. Pages follow within minutes.
     * @description It needs the scope recorder.set.
     */
    post: operations["recorder.set"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.start": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Begins an agent's run, and fixes its goal. The project needs retention periods and a viewer key of its own.
     * @description It needs the scope runs.start.
     */
    post: operations["runs.start"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.upload": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Stores a started run. The body is a Recording with run events, or a Playwright trace that holds one.
     * @description It needs one of the scopes runs.upload, runs.start.
     */
    post: operations["runs.upload"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.finish": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ends a run once its files are sent, and gives its outcome to the key that started it.
     * @description It needs one of the scopes runs.finish, runs.start.
     */
    post: operations["runs.finish"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Agent runs with their outcomes and measures, newest first.
     * @description It needs the scope runs.list.
     */
    post: operations["runs.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A run with its assertions, its layout shifts and the manifest of its artifacts.
     * @description It needs the scope runs.get.
     */
    post: operations["runs.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.compare": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Success rate and latency by agent, and whether failures recur. It refuses runs that are not alike.
     * @description It needs one of the scopes runs.compare, runs.list.
     */
    post: operations["runs.compare"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs.report": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A comparison as one HTML page. It shows and links only cleared artifacts whose hashes it has checked.
     * @description It needs the scopes runs.report and assets.get.
     */
    post: operations["runs.report"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.retry": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Sends a rejected recording through the pipeline again, while its key lives. Any other is left as it is.
     * @description It needs the scope recordings.retry.
     */
    post: operations["recordings.retry"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/index.rebuild": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Does a part of making the lake's rows again from the clean topic. Call it until it gives no cursor.
     * @description It needs the scope index.rebuild.
     */
    post: operations["index.rebuild"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases a recording, with its video and saved frames.
     * @description It needs the scope recordings.delete.
     */
    post: operations["recordings.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases an image in all its versions, with its points, or a video. A reviewer may erase what they alone made.
     * @description It needs the scope assets.delete.
     */
    post: operations["assets.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases a thread and all that is on it.
     * @description It needs the scope threads.delete.
     */
    post: operations["threads.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/sessions.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases a session and its thread. Segments that it sends later are dropped.
     * @description It needs the scope sessions.delete.
     */
    post: operations["sessions.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/subjects.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * All that a project has of a person, which is what their erasure would cover.
     * @description It needs the scope subjects.get.
     */
    post: operations["subjects.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/subjects.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases a person's threads, recordings and media in one project.
     * @description It needs the scope subjects.delete.
     */
    post: operations["subjects.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/projects.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases a project and all that is in it.
     * @description It needs the scope projects.delete.
     */
    post: operations["projects.delete"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/erasures.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * An erasure, with its signed receipt once every store has been found clean.
     * @description It needs one of the scopes erasures.get, recordings.delete, threads.delete, sessions.delete, subjects.delete, projects.delete, retention.sweep.
     */
    post: operations["erasures.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/erasures.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erasures, newest first.
     * @description It needs the scope erasures.list.
     */
    post: operations["erasures.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/holds.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Places a legal hold, which blocks erasure and expiry.
     * @description It needs the scope holds.create.
     */
    post: operations["holds.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/holds.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The holds in force, oldest first.
     * @description It needs the scope holds.list.
     */
    post: operations["holds.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/holds.release": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ends a hold. What is past its period is then hidden at once, and swept.
     * @description It needs the scope holds.release.
     */
    post: operations["holds.release"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/retention.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A project's periods, and how much is past them.
     * @description It needs the scope retention.get.
     */
    post: operations["retention.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/retention.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Changes a project's periods, also for what is stored.
     * @description It needs the scope retention.set.
     */
    post: operations["retention.set"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/retention.sweep": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Erases what is past its period now, as the sweeper would.
     * @description It needs the scope retention.sweep.
     */
    post: operations["retention.sweep"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/retention.confirm": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Says that a restored catalog has all its holds and revocations, so that sweeps go on. It needs a key of all projects.
     * @description It needs the scope retention.confirm.
     */
    post: operations["retention.confirm"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/quotas.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * A project's quotas, and how much it stores.
     * @description It needs the scope quotas.get.
     */
    post: operations["quotas.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/quotas.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Changes a project's quotas. It needs a key of all projects.
     * @description It needs the scope quotas.set.
     */
    post: operations["quotas.set"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/webhooks.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Has the server tell a URL when a session ends, an error group is new or an erasure is finished.
     * @description It needs the scope webhooks.create.
     */
    post: operations["webhooks.create"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/webhooks.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * The webhooks of the caller's projects, oldest first, and how their deliveries fare.
     * @description It needs the scope webhooks.list.
     */
    post: operations["webhooks.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/webhooks.test": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Sends a test message once, and says how the target took it.
     * @description It needs the scope webhooks.test.
     */
    post: operations["webhooks.test"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/webhooks.remove": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ends a webhook, and drops what still waits for it.
     * @description It needs the scope webhooks.remove.
     */
    post: operations["webhooks.remove"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/metrics.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * What `GET /metrics` gives. It needs a key of all projects.
     * @description It needs the scope metrics.get.
     */
    post: operations["metrics.get"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/audit.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Who read, exported, approved, held or erased what, newest first.
     * @description It needs the scope audit.list.
     */
    post: operations["audit.list"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/assets/{id}": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** An asset's file. It needs the scope assets.get. */
    get: operations["assets.download"];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/recordings/{id}/trace": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** A recording as a Playwright trace. It needs the scopes of recordings.export, and assets.get. */
    get: operations["recordings.trace"];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/runs/{id}/artifacts/{artifact}": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** A file of a run's manifest, checked against its hash. It needs runs.get and recordings.get. */
    get: operations["runs.artifact"];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/subjects/archive": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** All that subjects.get lists, as a signed bundle. It also needs the scopes that read what is in it. */
    post: operations["subjects.bundle"];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads/{id}/archive": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** A thread's signed bundle. It needs the scopes that read what the thread holds. */
    get: operations["threads.bundle"];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/api/threads/{id}/video": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** assets.uploadVideo, with the file as the body. */
    put: operations["assets.streamVideo"];
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  "/.well-known/playhead-signing-key.pem": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** The Ed25519 key that checks bundles and receipts. */
    get: operations["signingKey"];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
}
export type webhooks = Record<string, never>;
export interface components {
  schemas: {
    Key: {
      id: string;
      name: string;
      /** @enum {string|null} */
      role: "recorder" | "uploader" | "viewer" | "reviewer" | "analyst" | "admin" | null;
      scopes: string[];
      /** @description `None` for a key of all projects. */
      projectIds: string[] | null;
      createdAt: string;
      expiresAt: string | null;
      revokedAt: string | null;
    };
    Permissions: {
      role: string;
      canWrite: boolean;
      canMaintain: boolean;
      canResolve: boolean;
    };
    Project: {
      id: string;
      name: string;
      origins: string[];
      /** @enum {string} */
      captureMode: "origins" | "any";
      /** @description The contract's clients read it. Playhead links no repositories. */
      repositoryUrl: string | null;
      /** @description Where a request is found in the team's tracing tool. */
      traceLink: string | null;
      revision: number;
      permissions: components["schemas"]["Permissions"];
      createdAt: string;
    };
    Actor: {
      id: string;
      name: string;
    };
    Comment: {
      id: string;
      body: string;
      author: components["schemas"]["Actor"];
      createdAt: string;
    };
    Asset: {
      id: string;
      /** @description The same for every version of an image. */
      captureId: string;
      projectId: string;
      threadId: string;
      /** @enum {string} */
      rendition: "screenshot" | "annotated" | "thumbnail" | "tabVideo";
      /** @enum {string} */
      contentType: "image/png" | "image/jpeg" | "image/webp" | "video/webm";
      bytes: number;
      width: number;
      height: number;
      /** @enum {string} */
      redaction: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected";
      /** @description A path on this server. */
      url: string;
      durationMs?: number | null;
      filename?: string | null;
      recordingFrame?: components["schemas"]["RecordingFrame"] | null;
      markup?: components["schemas"]["Mark"][] | null;
      baseAssetId?: string | null;
      supersededBy?: string | null;
      /** @description Who uploaded this version, if that was recorded. */
      author?: components["schemas"]["Actor"] | null;
      createdAt: string;
      image?: components["schemas"]["Preview"] | null;
      /** @description Why there is no `image`, though one was asked for. */
      imageOmitted?: string | null;
    };
    /** @description The moment of a recording that an image shows. */
    RecordingFrame: {
      recordingId: string;
      atMs: number;
      /** @description Required in video mode, and not allowed in session mode. */
      videoTimeMs?: number | null;
      annotationId?: string | null;
    };
    Mark: {
      /** @enum {string} */
      tool: "pencil" | "ellipse";
      points: components["schemas"]["Place"][];
    };
    /** @description As fractions of the image's width and height. */
    Place: {
      x: number;
      y: number;
    };
    Preview: {
      /** @enum {string} */
      mimeType: "image/png" | "image/jpeg" | "image/webp" | "video/webm";
      width: number;
      height: number;
      /** @description Base64. */
      data: string;
    };
    /** @description How much of a thread's evidence cannot be read yet. */
    Awaited: {
      recordings: number;
      diagnostics: number;
      /** @description Those that wait for a reviewer or for the sanitizer. */
      media: number;
    };
    Progress: {
      state: string;
    };
    Pins: {
      defaultVisible: boolean;
    };
    Thread: {
      id: string;
      projectId: string;
      revision: number;
      body: string;
      context: unknown;
      author: components["schemas"]["Actor"];
      lastActor: components["schemas"]["Actor"];
      replies: components["schemas"]["Comment"][];
      /** @description The latest version of each. */
      assets: components["schemas"]["Asset"][];
      diagnostics?: unknown;
      /** @default false */
      draft: boolean;
      /** @default 0 */
      recordingCount: number;
      /** @description Set if it is of a visitor's session. */
      sessionId?: string | null;
      /**
       * @default {
       *       "recordings": 0,
       *       "diagnostics": 0,
       *       "media": 0
       *     }
       */
      pendingEvidence: components["schemas"]["Awaited"];
      response: components["schemas"]["Progress"];
      /** @description This and the next three never change: Playhead has no work queue. */
      work: components["schemas"]["Progress"];
      externalIssues: unknown[];
      fixEvidence: unknown[];
      pins: components["schemas"]["Pins"];
      createdAt: string;
      updatedAt: string;
    };
    Share: {
      /** @description What is read through it stands on the audit trail under this actor's id. */
      id: string;
      projectId: string;
      threadId: string;
      author: components["schemas"]["Actor"];
      createdAt: string;
      expiresAt: string;
    };
    Archive: {
      id: string;
      threadId: string;
      /** @enum {string} */
      status: "pending" | "sanitizing" | "complete" | "rejected" | "abandoned";
      sourceOrigin: string;
      startedAt: string;
      createdAt: string;
      /** @description Null unless it is complete. */
      summary: components["schemas"]["Contents"] | null;
      manifest?: components["schemas"]["Manifest"] | null;
    };
    Contents: {
      fileCount: number;
      totalBytes: number;
      /** @description The files that could not be scanned, or that the policy hides. */
      omitted: components["schemas"]["OmittedFile"][];
    };
    OmittedFile: {
      fileId: string;
      /** @enum {string} */
      kind: "dom" | "console" | "network" | "performance" | "storage" | "environment" | "coverage" | "body";
      /** @enum {string} */
      reason: "not_utf8_text" | "not_valid_json" | "hidden_by_policy" | "too_large_to_redact";
    };
    /** @description An archive's table of contents. */
    Manifest: {
      schemaVersion: number;
      id: string;
      sourceOrigin: string;
      startedAt: string;
      endedAt: string;
      /** @description By kind: `{status, observedCount, capturedBytes, reasons}`. */
      coverage: unknown;
      files: components["schemas"]["File"][];
      totalBytes: number;
      /**
       * @description Set by the server.
       * @default []
       */
      omitted: components["schemas"]["OmittedFile"][];
    };
    File: {
      fileId: string;
      /** @enum {string} */
      kind: "dom" | "console" | "network" | "performance" | "storage" | "environment" | "coverage" | "body";
      mimeType: string;
      byteLength: number;
      sha256: string;
      chunks: components["schemas"]["Chunk"][];
    };
    Chunk: {
      sequence: number;
      byteLength: number;
      sha256: string;
    };
    Position: {
      sequence: number;
      byteOffset: number;
    };
    Summary: {
      id: string;
      projectId: string;
      threadId: string;
      /** @description Set if it is of a visitor's session. */
      sessionId?: string | null;
      /** @enum {string} */
      state: "pending" | "sanitized" | "indexed" | "rejected" | "erasing" | "erased";
      /** @enum {string|null} */
      rejection?: "LOG_LOST" | "UNREADABLE" | "SANITIZER_FAILED" | "INDEXER_FAILED" | "TOO_MANY_SECRETS" | null;
      startedAt: string;
      durationMs: number;
      /** @enum {string} */
      mode: "session" | "video";
      url: string;
      privacy: components["schemas"]["Privacy"];
      coverage: components["schemas"]["Coverage"][];
      eventCount: number;
      video?: components["schemas"]["Video"] | null;
      tags: {
        [key: string]: string;
      };
      createdAt: string;
      /** @description Only in the answer of a search for something that happens in a recording. */
      hit?: components["schemas"]["Hit"] | null;
    };
    Privacy: {
      maskText: boolean;
      maskInputs: boolean;
      networkBodies: boolean;
    };
    Coverage: {
      channel: string;
      status: string;
      detail?: string | null;
    };
    Video: {
      assetId: string;
      offsetMs: number;
      segments?: components["schemas"]["Segment"][] | null;
    };
    Segment: {
      sourceStartMs: number;
      sourceEndMs: number;
      outputStartMs: number;
    };
    /** @description The first match of the search's text, or else of its last other condition. */
    Hit: {
      /** @enum {string} */
      place: "console" | "action" | "request" | "response_body" | "vital" | "page" | "comment" | "reply";
      /** @description One line of recorded or written text. */
      snippet: string;
      /** @description Null where it has no moment, as a reply has none. */
      atMs: number | null;
      /** @description Null where it is no event. */
      seq: number | null;
    };
    /** @description A count is null where nothing was found, and the recording does not say that it captured the channel. */
    Problems: {
      recordingId: string;
      threadId: string;
      tags: {
        [key: string]: string;
      };
      /** @description In the console, less those that were reported twice. */
      errors: number | null;
      /** @description Without a response, or with a status from 400 on. */
      failedRequests: number | null;
    };
    /** @description Holds no content. */
    Change: {
      /** @description Going on from it gives the changes after this one. */
      cursor: string;
      /** @enum {string} */
      kind: "indexed" | "rejected" | "reredacted" | "erasing" | "erased";
      projectId: string;
      recordingId: string;
      /** @description Of a session's recording, until that is erased. */
      sessionId?: string | null;
      /** @enum {string|null} */
      rejection: "LOG_LOST" | "UNREADABLE" | "SANITIZER_FAILED" | "INDEXER_FAILED" | "TOO_MANY_SECRETS" | null;
      eventCount: number;
      policyVersion: number;
      at: string;
    };
    Totals: {
      errors: number;
      warnings: number;
      requests: number;
      failedRequests: number;
      actions: number;
    };
    /** @description Its first occurrence, and how many there are. */
    Problem: {
      /** @enum {string} */
      kind: "exception" | "failed_request" | "console_error" | "refused_request" | "aborted_request";
      seq: number;
      atMs: number;
      count: number;
      text: string;
      /** @description Where an error was thrown, or the start of a response's body. */
      detail?: string | null;
      actionsBefore: components["schemas"]["Action"][];
    };
    Action: {
      seq: number;
      atMs: number;
      text: string;
    };
    Event: {
      seq: number;
      atMs: number;
      /** @enum {string} */
      type: "activity" | "console" | "network" | "performance" | "replay" | "run";
      data: unknown;
    };
    /** @description A stretch of the recording that its video does not show. */
    Gap: {
      fromMs: number;
      toMs: number;
    };
    Recording: {
      schemaVersion: number;
      id: string;
      /** @description As the client wrote it, with its offset. */
      startedAt: string;
      durationMs: number;
      /** @enum {string} */
      mode: "session" | "video";
      url: string;
      privacy: components["schemas"]["Privacy"];
      coverage: components["schemas"]["Coverage"][];
      video?: components["schemas"]["Video"] | null;
      tags?: {
        [key: string]: string;
      };
      environment: unknown;
      events?: components["schemas"]["Event"][] | null;
    };
    Report: {
      /** @description 0 is the built-in policy. */
      policyVersion: number;
      /**
       * @description That of the detectors which read the recording last.
       * @default 1
       */
      detectorVersion: number;
      counts: components["schemas"]["RedactionCount"][];
      /** @description The built-in rules that no pass over the recording has applied. */
      rulesOff?: string[];
    };
    RedactionCount: {
      rule: string;
      /** @description An event type, or `metadata` for the fields outside the events. */
      channel: string;
      count: number;
    };
    /** @description A thread as it goes into the export of one recording. */
    ExportedThread: {
      id: string;
      revision: number;
      projectId: string;
      body: string;
      context: unknown;
      createdAt: string;
      updatedAt: string;
      discussion: components["schemas"]["Comment"][];
      discussionTruncated: boolean;
      /** @description The latest version of each frame that was saved from the recording. */
      frames: components["schemas"]["Asset"][];
      framesTruncated: boolean;
    };
    StackFrame: {
      /** @description As the browser named it. It may be empty. */
      function: string;
      url: string;
      /** @description From 1, as is the column. */
      line: number | null;
      column: number | null;
      /** @description Null without a source map for this script. */
      original: components["schemas"]["Original"] | null;
      /** @description Null for a share link, and where no source map has the file's text. */
      source: components["schemas"]["SourceLines"] | null;
    };
    Original: {
      file: string;
      /** @description From 1. */
      line: number;
      /** @description The innermost named function around the line. Null outside any, or if the map lacks the file's text. */
      function: string | null;
      /** @description It is not the site's own code. */
      isLibrary: boolean;
    };
    SourceLines: {
      /** @description From 1. */
      firstLine: number;
      lines: string[];
    };
    /** @description It has one of the two texts. */
    PageAsset: {
      url: string;
      cssText: string | null;
      dataUrl: string | null;
    };
    ErrorGroup: {
      /** @description As in the console table. */
      errorGroup: string;
      /** @enum {string} */
      status: "open" | "resolved" | "returned";
      resolvedAt: string | null;
      /** @description A session without a subject counts as one person, and so does a recording without either. */
      people: number;
      occurrences: number;
      /** @description The occurrences in each step. */
      trend: number[];
      /** @description These three and the latest occurrence are of all that is stored, whatever the `days`. */
      firstSeenAt: string;
      firstRelease: string | null;
      lastRelease: string | null;
      latest: components["schemas"]["Occurrence"];
    };
    Occurrence: {
      at: string;
      message: string;
      location: string | null;
      threadId: string;
      sessionId: string | null;
      recordingId: string;
      seq: number;
      atMs: number;
    };
    Column: {
      name: string;
      /** @description As Arrow names it. */
      type: string;
    };
    Release: {
      name: string;
      assets: number;
      sourceMaps: number;
      createdAt: string;
    };
    Session: {
      projectId: string;
      sessionId: string;
      /** @description Comments, shares, holds and bundles go by it. */
      threadId: string;
      /** @enum {string} */
      state: "running" | "ended";
      /** @description Of its first event. Null until its first recording is cut, as is the next. */
      startedAt: string | null;
      /** @description Of its last event so far. */
      endedAt: string | null;
      durationMs: number;
      /** @description Its first page. */
      url: string | null;
      tags: {
        [key: string]: string;
      };
      userAgent: string | null;
      tabCount: number;
      recordingCount: number;
      eventCount: number;
      hasSubject: boolean;
      /** @description Whether somebody has commented on it or shared it, so that its thread is listed. */
      hasThread: boolean;
      /** @description When its first segment came. */
      createdAt: string;
    };
    SessionTab: {
      tabId: string;
      /** @description The segments that have not come. */
      gaps: components["schemas"]["SegmentGap"][];
    };
    /** @description Both ends are inclusive. */
    SegmentGap: {
      fromIndex: number;
      toIndex: number;
    };
    SessionRecording: {
      id: string;
      tabId: string;
      /** @enum {string} */
      state: "pending" | "sanitized" | "indexed" | "rejected" | "erasing" | "erased";
      isReadable: boolean;
      startedAt: string;
      durationMs: number;
      url: string;
      eventCount: number;
      firstIndex: number;
      lastIndex: number;
      /** @description Whether it holds a snapshot, and so plays by itself. */
      hasPage: boolean;
    };
    /** @description What a page is told. */
    RecorderSettings: {
      enabled: boolean;
      /** @description The share of sessions that are recorded whole, from 0 to 1. */
      sampleRate: number;
      /** @description The share of the other sessions that keep their last minute in memory, and send it on an error. */
      errorSampleRate: number;
      /** @description Nothing is recorded before the page calls `start()`. */
      requireConsent: boolean;
      maskInputs: boolean;
      maskText: boolean;
      networkBodies: boolean;
      maskSelectors: string[];
      blockSelectors: string[];
      /** @description This and the next hold for each server process. */
      segmentsPerSecond: number;
      /** @description Of sessions that begin. */
      sessionsPerSecond: number;
    };
    Refusals: {
      /** @enum {string} */
      cause:
        | "key"
        | "origin"
        | "disabled"
        | "too-large"
        | "invalid"
        | "rate"
        | "quota"
        | "busy"
        | "session-over"
        | "erased"
        | "not-kept";
      count: number;
      lastAt: string;
    };
    Run: {
      /** @description Also that of its recording. */
      id: string;
      projectId: string;
      threadId: string;
      seriesId: string | null;
      startedAt: string;
      /** @description When it was uploaded. Lists are sorted by this. */
      createdAt: string;
      tags: {
        [key: string]: string;
      };
      /** @description Keyed, so it compares only on this server. */
      goalHash: string;
      /** @description The whole run, with queueing, uploads and cleanup. */
      runMs: number | "unsupported";
      schemaVersion: number;
      scenario: string;
      goal: string;
      fixture: string;
      release: string;
      locale: string;
      viewport: components["schemas"]["Viewport"];
      network: string;
      capture: string[];
      /** @enum {string} */
      criticality: "standard" | "critical";
      agent: components["schemas"]["Agent"];
      /** @enum {string} */
      level: "outcome" | "steps" | "network" | "replay" | "perception";
      /**
       * @description From the assertions alone.
       * @enum {string}
       */
      outcome: "passed" | "failed" | "unverified";
      assertionCount: number;
      /** @description Their indexes. */
      failedAssertions: number[];
      /** @enum {string|null} */
      claim: "success" | "failure" | null;
      claimText: string | null;
      /** @enum {string|null} */
      ending: "finished" | "crashed" | "timedOut" | "interrupted" | null;
      endingText: string | null;
      stepCount: number;
      /** @description The moments of which the executor said that it had a screenshot. */
      screenshotsAtMs: number[];
      goalToVerificationMs: number | "unsupported";
      time: components["schemas"]["TimeSplit"];
      /** @description The standard measure, of the worst page. */
      cls: number | "unsupported";
      /** @description The sum of all shifts between seeing a target and half a second after acting on it, also those after an input. */
      actionWindowShift: number | "unsupported";
      /** @description The furthest that a target moved between being seen and being acted on. */
      targetDisplacementPx: number | "unsupported";
      displacedTargets: number | "unsupported";
      misclicks: number | "unsupported";
    };
    Viewport: {
      width: number;
      height: number;
    };
    Agent: {
      /** @description A comparison has a row for each. */
      id: string;
      /** @enum {string} */
      executor: "flow" | "command" | "trace" | "other";
    };
    /** @description In milliseconds, from the run's start to its verification. No moment counts twice. */
    TimeSplit: {
      startup: number | "unsupported";
      navigation: number | "unsupported";
      network: number | "unsupported";
      settling: number | "unsupported";
      toolWait: number | "unsupported";
      approval: number | "unsupported";
      retry: number | "unsupported";
      intervention: number | "unsupported";
      /** @description The rest of the agent's time: deciding, acting, and whatever is unsupported above. */
      agent: number | "unsupported";
      verification: number | "unsupported";
    };
    AssertionResult: {
      index: number;
      title: string;
      /**
       * @description Null if it was not run after the agent's end.
       * @enum {string|null}
       */
      status: "passed" | "failed" | "unsupported" | null;
      observed: string | null;
      atMs: number | null;
      seq: number | null;
    };
    Standing: {
      agent: string;
      release: string;
      /** @description The agent, and whatever else tells this row of a comparison from the others. */
      label: string;
      /** @enum {string} */
      verdict: "passed" | "reproducible" | "one-off" | "unverified" | "incomplete";
      runIds: string[];
      requiredRuns: number;
      passed: number;
      failed: number;
      unverified: number;
      /** @description Passed runs among all, from 0 to 1. */
      successRate: number;
      /** @description From goal to verification. A failure can be fast, so the passed runs have a median of their own. */
      medianMs: number | "unsupported";
      medianPassedMs: number | null;
      fastestMs: number | "unsupported";
      slowestMs: number | "unsupported";
    };
    Shift: {
      seq: number;
      atMs: number;
      value: number;
      countsForCls: boolean;
      isInActionWindow: boolean;
      /** @description The index of the nearest step. */
      step: number | null;
      /** @description Of the elements that moved, the largest. */
      element: string | null;
      before: components["schemas"]["Rect"] | null;
      after: components["schemas"]["Rect"] | null;
      /** @description The ids of artifacts. */
      screenshotBefore: string | null;
      screenshotAfter: string | null;
      /**
       * @description A guess, from what came just before.
       * @enum {string}
       */
      trigger: "input" | "response" | "load" | "unknown";
      triggerUrl: string | null;
    };
    /** @description In CSS pixels of the viewport. */
    Rect: {
      x: number;
      y: number;
      width: number;
      height: number;
    };
    Manifest2: {
      schemaVersion: number;
      artifacts: components["schemas"]["Artifact"][];
      /** @description The kinds of which the run has no artifact, and the files that it has lost. */
      missing: components["schemas"]["Missing"][];
    };
    Artifact: {
      /** @description Unique within the run, and never changed. */
      id: string;
      /** @enum {string} */
      kind:
        | "events"
        | "steps"
        | "screenshot"
        | "video"
        | "dom"
        | "accessibility"
        | "console"
        | "network"
        | "performanceTrace"
        | "shifts"
        | "assertions";
      /** @description Where it begins. */
      timestamp: string;
      atMs: number;
      /** @description `executor`, `browser`, or `server` for what is computed. */
      source: string;
      contentType: string;
      bytes: number;
      sha256: string;
      /** @enum {string} */
      redaction: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected";
      retention: components["schemas"]["RetentionRule"];
      /** @description A path on this server. */
      url: string;
    };
    RetentionRule: {
      /** @description Which of the project's periods applies: `events` or `media`. */
      rule: string;
      period: string;
      /** @description A legal hold outlasts it. */
      expiresAt: string | null;
    };
    Missing: {
      /** @enum {string} */
      kind:
        | "events"
        | "steps"
        | "screenshot"
        | "video"
        | "dom"
        | "accessibility"
        | "console"
        | "network"
        | "performanceTrace"
        | "shifts"
        | "assertions";
      id: string | null;
      reason: string;
    };
    NotInLog: {
      recordingId: string;
      /** @description Whether the lake has all its events. If not, only a backup has. */
      inLake: boolean;
    };
    Hold: {
      id: string;
      projectId: string;
      /** @enum {string} */
      scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
      /** @description An id, or a subject's keyed hash. */
      target: string;
      reason: string;
      author: components["schemas"]["Actor"] | null;
      createdAt: string;
    };
    /** @description All that is needed to do an erasure again. */
    Erasure: {
      id: string;
      projectId: string;
      /** @enum {string} */
      scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
      /** @description An id, or a subject's keyed hash. */
      target: string;
      /** @description Null for the sweeper. */
      requestedBy: components["schemas"]["Actor"] | null;
      requestedAt: string;
      recordings: string[];
      threads: string[];
      /** @description These stay, without their text, because they hold another subject's evidence too. */
      clearedThreads: string[];
      assets: string[];
      archives: string[];
      packets: string[];
      /** @enum {string} */
      state: "planned" | "erasing" | "erased";
      /** @description Of a dry run: those that would block it. */
      holds: components["schemas"]["Hold"][];
      waitingFor: string | null;
      receipt: unknown;
    };
    /** @description How much a hold covers now. */
    Covered: {
      threads: number;
      recordings: number;
      assets: number;
      archives: number;
    };
    Placed: {
      id: string;
      projectId: string;
      /** @enum {string} */
      scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
      /** @description An id, or a subject's keyed hash. */
      target: string;
      reason: string;
      author: components["schemas"]["Actor"] | null;
      createdAt: string;
      covers: components["schemas"]["Covered"];
    };
    /** @description How many things are past their period. */
    Due: {
      /** @description Recordings, archives and screenshots whose unsanitized copy goes. */
      raw: number;
      recordings: number;
      assets: number;
      archives: number;
      packets: number;
      threads: number;
      /** @description These stay, under a legal hold, and are in none of the other counts. */
      held: number;
    };
    /** @description Why a target did not take a message. It never quotes the target's answer or its address. */
    DeliveryFailure: {
      at: string;
      cause: string;
    };
    Webhook: {
      id: string;
      /** @description Null for every project. */
      projectId: string | null;
      /** @description The rest of the URL may be a secret, and is never shown. */
      origin: string;
      /** @enum {string} */
      format: "json" | "slack";
      events: ("session.ended" | "error_group.new" | "erasure.finished")[];
      author: components["schemas"]["Actor"];
      createdAt: string;
      /** @description The messages that the target has not taken yet. */
      waiting: number;
      /** @description The messages that it did not take within three days. */
      givenUp: number;
      deliveredAt: string | null;
      lastFailure: components["schemas"]["DeliveryFailure"] | null;
    };
    AuditEntry: {
      id: number;
      at: string;
      /** @description Null for what concerns every project. */
      projectId: string | null;
      /** @enum {string} */
      action:
        | "read"
        | "exported"
        | "approved"
        | "rejected"
        | "held"
        | "released"
        | "erased"
        | "expired"
        | "blocked"
        | "configured"
        | "edited"
        | "shared"
        | "unshared"
        | "applied"
        | "granted"
        | "revoked"
        | "confirmed";
      operation: string;
      /** @description Null for the sweeper. */
      actorId: string | null;
      actorName: string;
      /** @enum {string} */
      targetKind: "project" | "thread" | "recording" | "asset" | "archive" | "subject" | "policy" | "key" | "webhook";
      /** @description For a subject, its keyed hash; for a policy, its version. */
      targetId: string;
    };
    /** @description Its message never quotes a recording. */
    ApiError: {
      /** @enum {string} */
      code:
        | "VALIDATION"
        | "INVALID_JSON"
        | "INVALID_QUERY"
        | "INVALID_IMAGE"
        | "INVALID_VIDEO"
        | "UNAUTHENTICATED"
        | "FORBIDDEN"
        | "CSRF"
        | "ORIGIN_DENIED"
        | "ORIGIN_NOT_ALLOWED"
        | "NOT_FOUND"
        | "METHOD_NOT_ALLOWED"
        | "TIMEOUT"
        | "CONFLICT"
        | "IDEMPOTENCY_CONFLICT"
        | "LIMIT_REACHED"
        | "LEGAL_HOLD"
        | "COVERS_NOTHING"
        | "LAST_ADMINISTRATOR"
        | "RESTORE_UNCONFIRMED"
        | "PROJECT_NOT_READY"
        | "NOT_COMPARABLE"
        | "UPLOAD_PENDING"
        | "CURSOR_EXPIRED"
        | "IMAGE_TOO_LARGE"
        | "PAYLOAD_TOO_LARGE"
        | "UNSUPPORTED_ENCODING"
        | "RANGE_NOT_SATISFIABLE"
        | "RECORDING_REJECTED"
        | "RATE_LIMITED"
        | "INTERNAL"
        | "UPLOAD_FAILED"
        | "EVIDENCE_UNAVAILABLE"
        | "UNAVAILABLE";
      message: string;
      details?: unknown;
    };
  };
  responses: {
    /** @description The code says what went wrong. */
    Failure: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        "application/json": {
          /** @constant */
          ok: false;
          error: components["schemas"]["ApiError"];
        };
      };
    };
  };
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
  "auth.me": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": Record<string, never>;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              name: string;
              /** @enum {string|null} */
              role: "recorder" | "uploader" | "viewer" | "reviewer" | "analyst" | "admin" | null;
              scopes: string[];
              /** @description `None` for a key of all projects. */
              projectIds: string[] | null;
              createdAt: string;
              expiresAt: string | null;
              revokedAt: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "keys.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          name?: string | null;
          /** @enum {string|null} */
          role?: "recorder" | "uploader" | "viewer" | "reviewer" | "analyst" | "admin" | null;
          scopes?: string[] | null;
          projectIds?: string[] | null;
          /**
           * @description Later ones too.
           * @default false
           */
          allProjects?: boolean;
          expiresAt?: string | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              name: string;
              /** @enum {string|null} */
              role: "recorder" | "uploader" | "viewer" | "reviewer" | "analyst" | "admin" | null;
              scopes: string[];
              /** @description `None` for a key of all projects. */
              projectIds: string[] | null;
              createdAt: string;
              expiresAt: string | null;
              revokedAt: string | null;
              /** @description Shown this once. */
              key: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "keys.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": Record<string, never>;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Key"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "keys.revoke": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          keyId: string;
          /**
           * @description Revoke it even if no other administrator of all projects is left.
           * @default false
           */
          confirmLast?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              name: string;
              /** @enum {string|null} */
              role: "recorder" | "uploader" | "viewer" | "reviewer" | "analyst" | "admin" | null;
              scopes: string[];
              /** @description `None` for a key of all projects. */
              projectIds: string[] | null;
              createdAt: string;
              expiresAt: string | null;
              revokedAt: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "projects.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          name: string;
          /** @default [] */
          origins?: string[];
          /** @enum {string|null} */
          captureMode?: "origins" | "any" | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              name: string;
              origins: string[];
              /** @enum {string} */
              captureMode: "origins" | "any";
              /** @description The contract's clients read it. Playhead links no repositories. */
              repositoryUrl: string | null;
              /** @description Where a request is found in the team's tracing tool. */
              traceLink: string | null;
              revision: number;
              permissions: components["schemas"]["Permissions"];
              createdAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "projects.update": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          origins?: string[] | null;
          /** @description An http or https URL with `{traceId}` or `{requestId}` in it. An empty one removes the link. */
          traceLink?: string | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              name: string;
              origins: string[];
              /** @enum {string} */
              captureMode: "origins" | "any";
              /** @description The contract's clients read it. Playhead links no repositories. */
              repositoryUrl: string | null;
              /** @description Where a request is found in the team's tracing tool. */
              traceLink: string | null;
              revision: number;
              permissions: components["schemas"]["Permissions"];
              createdAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "projects.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              name: string;
              origins: string[];
              /** @enum {string} */
              captureMode: "origins" | "any";
              /** @description The contract's clients read it. Playhead links no repositories. */
              repositoryUrl: string | null;
              /** @description Where a request is found in the team's tracing tool. */
              traceLink: string | null;
              revision: number;
              permissions: components["schemas"]["Permissions"];
              createdAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "projects.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": Record<string, never>;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Project"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "policies.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description Without it, the current one. */
          version?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              projectId: string;
              /** @description 0 is the built-in policy, which has no author or time. */
              version: number;
              source: string;
              author: components["schemas"]["Actor"] | null;
              createdAt: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "policies.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description TOML. */
          source: string;
          /** @description The version that it was edited from, which must be the current one. Without it, the caller must have saved that. */
          baseVersion?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              projectId: string;
              /** @description 0 is the built-in policy, which has no author or time. */
              version: number;
              source: string;
              author: components["schemas"]["Actor"] | null;
              createdAt: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "policies.apply": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description It must be the current one. Without it, the caller must have saved that, or it must have been applied before. */
          version?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description How far the version that was applied last has come. */
            data: {
              version: number;
              /** @description Nothing is left to do. Unless `failed` names some, the text that the policy removes is then gone. */
              done: boolean;
              recordings: number;
              recordingsLeft: number;
              threadsLeft: number;
              filesLeft: number;
              /** @description Up to 100 recordings that could not be redacted again, and are as they were. */
              failed: string[];
              /**
               * @description The recordings that only older detectors have read. Applying the policy runs the current ones.
               * @default 0
               */
              recordingsOutdated: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "policies.progress": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description How far the version that was applied last has come. */
            data: {
              version: number;
              /** @description Nothing is left to do. Unless `failed` names some, the text that the policy removes is then gone. */
              done: boolean;
              recordings: number;
              recordingsLeft: number;
              threadsLeft: number;
              filesLeft: number;
              /** @description Up to 100 recordings that could not be redacted again, and are as they were. */
              failed: string[];
              /**
               * @description The recordings that only older detectors have read. Applying the policy runs the current ones.
               * @default 0
               */
              recordingsOutdated: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          body: string;
          /** @description An object with `url` and `viewport{width, height}`. Other fields are kept. */
          context: unknown;
          idempotencyKey: string;
          /** @description Its evidence is still to come. `threads.publish` ends that. */
          draft?: boolean | null;
          /** @description The person whom it is about. Only a keyed hash is stored. */
          subjectId?: string | null;
          /** @description A few console lines and requests, sent with a new thread. */
          diagnostics?: {
            /** @description Must be true. */
            approved: boolean;
            /** @description Must be `browser_opt_in`. */
            source: string;
            startedAt: string;
            endedAt: string;
            console: {
              /** @enum {string} */
              level: "error" | "warn" | "exception" | "rejection";
              message: string;
              atMs: number;
            }[];
            network: {
              /** @description Only its origin is kept. */
              url: string;
              type: string;
              durationMs?: number | null;
              atMs: number;
              status?: number | null;
            }[];
          } | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              revision: number;
              body: string;
              context: unknown;
              author: components["schemas"]["Actor"];
              lastActor: components["schemas"]["Actor"];
              replies: components["schemas"]["Comment"][];
              /** @description The latest version of each. */
              assets: components["schemas"]["Asset"][];
              diagnostics?: unknown;
              /** @default false */
              draft: boolean;
              /** @default 0 */
              recordingCount: number;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /**
               * @default {
               *       "recordings": 0,
               *       "diagnostics": 0,
               *       "media": 0
               *     }
               */
              pendingEvidence: components["schemas"]["Awaited"];
              response: components["schemas"]["Progress"];
              /** @description This and the next three never change: Playhead has no work queue. */
              work: components["schemas"]["Progress"];
              externalIssues: unknown[];
              fixEvidence: unknown[];
              pins: components["schemas"]["Pins"];
              createdAt: string;
              updatedAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              revision: number;
              body: string;
              context: unknown;
              author: components["schemas"]["Actor"];
              lastActor: components["schemas"]["Actor"];
              replies: components["schemas"]["Comment"][];
              /** @description The latest version of each. */
              assets: components["schemas"]["Asset"][];
              diagnostics?: unknown;
              /** @default false */
              draft: boolean;
              /** @default 0 */
              recordingCount: number;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /**
               * @default {
               *       "recordings": 0,
               *       "diagnostics": 0,
               *       "media": 0
               *     }
               */
              pendingEvidence: components["schemas"]["Awaited"];
              response: components["schemas"]["Progress"];
              /** @description This and the next three never change: Playhead has no work queue. */
              work: components["schemas"]["Progress"];
              externalIssues: unknown[];
              fixEvidence: unknown[];
              pins: components["schemas"]["Pins"];
              createdAt: string;
              updatedAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @description Without it, all the caller's projects. */
          projectId?: string | null;
          /** @description Only drafts, or none of them. */
          draft?: boolean | null;
          /** @description In the thread's text or its page's URL, in upper or lower case. */
          text?: string | null;
          /** @description Only those on which anything names this person. */
          subjectId?: string | null;
          offset?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Thread"][];
              total: number;
              /** @description Null on the last page. A page of large items may be shorter than `limit`. */
              nextOffset: number | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.reply": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          /** @description The thread's, as it was last read. Without it, any will do. */
          revision?: number | null;
          idempotencyKey: string;
          body: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              revision: number;
              body: string;
              context: unknown;
              author: components["schemas"]["Actor"];
              lastActor: components["schemas"]["Actor"];
              replies: components["schemas"]["Comment"][];
              /** @description The latest version of each. */
              assets: components["schemas"]["Asset"][];
              diagnostics?: unknown;
              /** @default false */
              draft: boolean;
              /** @default 0 */
              recordingCount: number;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /**
               * @default {
               *       "recordings": 0,
               *       "diagnostics": 0,
               *       "media": 0
               *     }
               */
              pendingEvidence: components["schemas"]["Awaited"];
              response: components["schemas"]["Progress"];
              /** @description This and the next three never change: Playhead has no work queue. */
              work: components["schemas"]["Progress"];
              externalIssues: unknown[];
              fixEvidence: unknown[];
              pins: components["schemas"]["Pins"];
              createdAt: string;
              updatedAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.publish": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              revision: number;
              body: string;
              context: unknown;
              author: components["schemas"]["Actor"];
              lastActor: components["schemas"]["Actor"];
              replies: components["schemas"]["Comment"][];
              /** @description The latest version of each. */
              assets: components["schemas"]["Asset"][];
              diagnostics?: unknown;
              /** @default false */
              draft: boolean;
              /** @default 0 */
              recordingCount: number;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /**
               * @default {
               *       "recordings": 0,
               *       "diagnostics": 0,
               *       "media": 0
               *     }
               */
              pendingEvidence: components["schemas"]["Awaited"];
              response: components["schemas"]["Progress"];
              /** @description This and the next three never change: Playhead has no work queue. */
              work: components["schemas"]["Progress"];
              externalIssues: unknown[];
              fixEvidence: unknown[];
              pins: components["schemas"]["Pins"];
              createdAt: string;
              updatedAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.removePoint": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          pointId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              revision: number;
              body: string;
              context: unknown;
              author: components["schemas"]["Actor"];
              lastActor: components["schemas"]["Actor"];
              replies: components["schemas"]["Comment"][];
              /** @description The latest version of each. */
              assets: components["schemas"]["Asset"][];
              diagnostics?: unknown;
              /** @default false */
              draft: boolean;
              /** @default 0 */
              recordingCount: number;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /**
               * @default {
               *       "recordings": 0,
               *       "diagnostics": 0,
               *       "media": 0
               *     }
               */
              pendingEvidence: components["schemas"]["Awaited"];
              response: components["schemas"]["Progress"];
              /** @description This and the next three never change: Playhead has no work queue. */
              work: components["schemas"]["Progress"];
              externalIssues: unknown[];
              fixEvidence: unknown[];
              pins: components["schemas"]["Pins"];
              createdAt: string;
              updatedAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "notes.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          idempotencyKey: string;
          body: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              body: string;
              author: components["schemas"]["Actor"];
              createdAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "notes.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Comment"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "shares.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          /** @description Up to 90 days. Without it, 7. A link never outlasts the key that made it. */
          expiresInSeconds?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description What is read through it stands on the audit trail under this actor's id. */
              id: string;
              projectId: string;
              threadId: string;
              author: components["schemas"]["Actor"];
              createdAt: string;
              expiresAt: string;
              /** @description Shown this once. It is sent as a key is. */
              token: string;
              /** @description The link, as a path on this server. */
              url: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "shares.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Share"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "shares.revoke": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          shareId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description What is read through it stands on the audit trail under this actor's id. */
              id: string;
              projectId: string;
              threadId: string;
              author: components["schemas"]["Actor"];
              createdAt: string;
              expiresAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.upload": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          revision?: number | null;
          idempotencyKey: string;
          subjectId?: string | null;
          /** @description PNG, JPEG or WebP. */
          imageBase64: string;
          /** @enum {string|null} */
          rendition?: "screenshot" | "annotated" | "thumbnail" | "tabVideo" | null;
          filename?: string | null;
          /** @description The moment of a recording that an image shows. */
          recordingFrame?: {
            recordingId: string;
            atMs: number;
            /** @description Required in video mode, and not allowed in session mode. */
            videoTimeMs?: number | null;
            annotationId?: string | null;
          } | null;
          markup?:
            | {
                /** @enum {string} */
                tool: "pencil" | "ellipse";
                points: {
                  x: number;
                  y: number;
                }[];
              }[]
            | null;
          /** @description The latest version of an image, whose `recordingFrame` is inherited. */
          replacesAssetId?: string | null;
          /** @description A comment on a place in an image. */
          point?: {
            id: string;
            body: string;
            x: number;
            y: number;
          } | null;
          /**
           * @description `reviewed` if a person has looked at it, or `pending` to leave it to a reviewer.
           * @enum {string|null}
           */
          redaction?: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected" | null;
          /** @description Where it shows its recording's text. The server fills the boxes whose text the recording has lost. */
          boxes?:
            | {
                /** @description As in the replay. A box without it, or without `digest`, is always filled. */
                nodeId?: number | null;
                /** @description 32-bit FNV-1a over the UTF-16 units of the node's text, value, placeholder or `src`. */
                digest?: number | null;
                rects: number[][];
              }[]
            | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              asset: components["schemas"]["Asset"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.uploadVideo": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          revision?: number | null;
          idempotencyKey: string;
          subjectId?: string | null;
          videoBase64: string;
          durationMs: number;
          /**
           * @description `reviewed` if a person has watched it, or `pending` to leave it to a reviewer.
           * @enum {string|null}
           */
          redaction?: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected" | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              asset: components["schemas"]["Asset"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          assetId: string;
          /** @description Adds a WebP of up to 1,280 pixels a side. */
          includeImage?: boolean | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              /** @description The same for every version of an image. */
              captureId: string;
              projectId: string;
              threadId: string;
              /** @enum {string} */
              rendition: "screenshot" | "annotated" | "thumbnail" | "tabVideo";
              /** @enum {string} */
              contentType: "image/png" | "image/jpeg" | "image/webp" | "video/webm";
              bytes: number;
              width: number;
              height: number;
              /** @enum {string} */
              redaction: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected";
              /** @description A path on this server. */
              url: string;
              durationMs?: number | null;
              filename?: string | null;
              recordingFrame?: components["schemas"]["RecordingFrame"] | null;
              markup?: components["schemas"]["Mark"][] | null;
              baseAssetId?: string | null;
              supersededBy?: string | null;
              /** @description Who uploaded this version, if that was recorded. */
              author?: components["schemas"]["Actor"] | null;
              createdAt: string;
              image?: components["schemas"]["Preview"] | null;
              /** @description Why there is no `image`, though one was asked for. */
              imageOmitted?: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId?: string | null;
          projectId?: string | null;
          /** @enum {string|null} */
          redaction?: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected" | null;
          offset?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description Without their `markup`. */
              items: components["schemas"]["Asset"][];
              nextOffset: number | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.review": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          assetId: string;
          /**
           * @description `reviewed` or `rejected`.
           * @enum {string}
           */
          redaction: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected";
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              /** @description The same for every version of an image. */
              captureId: string;
              projectId: string;
              threadId: string;
              /** @enum {string} */
              rendition: "screenshot" | "annotated" | "thumbnail" | "tabVideo";
              /** @enum {string} */
              contentType: "image/png" | "image/jpeg" | "image/webp" | "video/webm";
              bytes: number;
              width: number;
              height: number;
              /** @enum {string} */
              redaction: "sanitized" | "reviewed" | "sanitizing" | "pending" | "rejected";
              /** @description A path on this server. */
              url: string;
              durationMs?: number | null;
              filename?: string | null;
              recordingFrame?: components["schemas"]["RecordingFrame"] | null;
              markup?: components["schemas"]["Mark"][] | null;
              baseAssetId?: string | null;
              supersededBy?: string | null;
              /** @description Who uploaded this version, if that was recorded. */
              author?: components["schemas"]["Actor"] | null;
              createdAt: string;
              image?: components["schemas"]["Preview"] | null;
              /** @description Why there is no `image`, though one was asked for. */
              imageOmitted?: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.approveAll": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          /** @description The thread's, as the reviewer saw it. If anything came since, nothing is approved. */
          revision?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              revision: number;
              body: string;
              context: unknown;
              author: components["schemas"]["Actor"];
              lastActor: components["schemas"]["Actor"];
              replies: components["schemas"]["Comment"][];
              /** @description The latest version of each. */
              assets: components["schemas"]["Asset"][];
              diagnostics?: unknown;
              /** @default false */
              draft: boolean;
              /** @default 0 */
              recordingCount: number;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /**
               * @default {
               *       "recordings": 0,
               *       "diagnostics": 0,
               *       "media": 0
               *     }
               */
              pendingEvidence: components["schemas"]["Awaited"];
              response: components["schemas"]["Progress"];
              /** @description This and the next three never change: Playhead has no work queue. */
              work: components["schemas"]["Progress"];
              externalIssues: unknown[];
              fixEvidence: unknown[];
              pins: components["schemas"]["Pins"];
              createdAt: string;
              updatedAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "diagnostics.begin": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          revision?: number | null;
          idempotencyKey: string;
          subjectId?: string | null;
          evidenceId: string;
          /** @description Only its origin is kept. */
          sourceUrl: string;
          startedAt: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              evidence: components["schemas"]["Archive"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "diagnostics.putChunk": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          evidenceId: string;
          fileId: string;
          /** @description From 0. */
          sequence: number;
          sha256: string;
          contentBase64: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              evidenceId: string;
              fileId: string;
              sequence: number;
              byteLength: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "diagnostics.finalize": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          evidenceId: string;
          /** @description An archive's table of contents. */
          manifest: {
            schemaVersion: number;
            id: string;
            sourceOrigin: string;
            startedAt: string;
            endedAt: string;
            /** @description By kind: `{status, observedCount, capturedBytes, reasons}`. */
            coverage: unknown;
            files: {
              fileId: string;
              /** @enum {string} */
              kind: "dom" | "console" | "network" | "performance" | "storage" | "environment" | "coverage" | "body";
              mimeType: string;
              byteLength: number;
              sha256: string;
              chunks: {
                sequence: number;
                byteLength: number;
                sha256: string;
              }[];
            }[];
            totalBytes: number;
            /**
             * @description Set by the server.
             * @default []
             */
            omitted?: {
              fileId: string;
              /** @enum {string} */
              kind: "dom" | "console" | "network" | "performance" | "storage" | "environment" | "coverage" | "body";
              /** @enum {string} */
              reason: "not_utf8_text" | "not_valid_json" | "hidden_by_policy" | "too_large_to_redact";
            }[];
          };
          idempotencyKey: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              evidence: components["schemas"]["Archive"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "diagnostics.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Archive"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "diagnostics.describe": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          evidenceId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              threadId: string;
              /** @enum {string} */
              status: "pending" | "sanitizing" | "complete" | "rejected" | "abandoned";
              sourceOrigin: string;
              startedAt: string;
              createdAt: string;
              /** @description Null unless it is complete. */
              summary: components["schemas"]["Contents"] | null;
              manifest?: components["schemas"]["Manifest"] | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "diagnostics.read": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          evidenceId: string;
          fileId: string;
          /** @default 0 */
          sequence?: number;
          /** @default 0 */
          byteOffset?: number;
          limitBytes?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              byteLength: number;
              contentBase64: string;
              /** @description The same bytes. An excerpt ends with a whole character. */
              text: string;
              /** @description Null at the file's end. */
              next: components["schemas"]["Position"] | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.upload": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          revision?: number | null;
          idempotencyKey: string;
          subjectId?: string | null;
          /** @description Holds the upload's tags. */
          recording: {
            schemaVersion: number;
            id: string;
            /** @description As the client wrote it, with its offset. */
            startedAt: string;
            durationMs: number;
            /** @enum {string} */
            mode: "session" | "video";
            url: string;
            privacy: {
              maskText: boolean;
              maskInputs: boolean;
              networkBodies: boolean;
            };
            coverage: {
              channel: string;
              status: string;
              detail?: string | null;
            }[];
            video?: {
              assetId: string;
              offsetMs: number;
              segments?:
                | {
                    sourceStartMs: number;
                    sourceEndMs: number;
                    outputStartMs: number;
                  }[]
                | null;
            } | null;
            tags?: {
              [key: string]: string;
            };
            environment: unknown;
            events?:
              | {
                  seq: number;
                  atMs: number;
                  /** @enum {string} */
                  type: "activity" | "console" | "network" | "performance" | "replay" | "run";
                  data: unknown;
                }[]
              | null;
          };
          tags?: {
            [key: string]: string;
          };
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              recording: components["schemas"]["Summary"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.import": {
    parameters: {
      query?: {
        projectId?: string;
        threadId?: string;
        subjectId?: string;
        tag?: string[];
        again?: boolean;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/octet-stream": unknown;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              recording: components["schemas"]["Summary"];
              /** @description How many events the file had. The server may derive more from them. */
              eventsRead: number;
              /** @description The file had been imported before, and nothing was added. */
              isAlreadyHere: boolean;
              thread: components["schemas"]["Thread"];
              /** @description Whether the import or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.status": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          /** @description How long to wait for it to be indexed or rejected. */
          waitMs?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              threadId: string;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /** @enum {string} */
              state: "pending" | "sanitized" | "indexed" | "rejected" | "erasing" | "erased";
              /** @enum {string|null} */
              rejection?: "LOG_LOST" | "UNREADABLE" | "SANITIZER_FAILED" | "INDEXER_FAILED" | "TOO_MANY_SECRETS" | null;
              startedAt: string;
              durationMs: number;
              /** @enum {string} */
              mode: "session" | "video";
              url: string;
              privacy: components["schemas"]["Privacy"];
              coverage: components["schemas"]["Coverage"][];
              eventCount: number;
              video?: components["schemas"]["Video"] | null;
              tags: {
                [key: string]: string;
              };
              createdAt: string;
              /** @description Only in the answer of a search for something that happens in a recording. */
              hit?: components["schemas"]["Hit"] | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId?: string | null;
          projectId?: string | null;
          /**
           * @description Only those in this state, such as `rejected`.
           * @enum {string|null}
           */
          state?: "pending" | "sanitized" | "indexed" | "rejected" | "erasing" | "erased" | null;
          /** @description The `nextAfter` of the page before. */
          after?: string | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Summary"][];
              nextAfter: string | null;
              /** @description Following the changes from the first page's misses nothing that the list lacks. */
              cursor: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.search": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @description Without it, all the caller's projects. */
          projectId?: string | null;
          /** @description It started at this time or later. */
          from?: string | null;
          /** @description It started before this time. */
          to?: string | null;
          /** @description A part of a page's or a request's URL, or a whole template such as `/orders/{id}`. */
          url?: string | null;
          /** @description In a console message, a target, a response's body, a comment, a reply or the page's text, in upper or lower case. */
          text?: string | null;
          subjectId?: string | null;
          tags?: {
            [key: string]: string;
          } | null;
          /** @description As in the console table. */
          errorGroup?: string | null;
          /** @description Of any request. */
          status?: (number | string) | null;
          signals?:
            | (
                | "rage_click"
                | "dead_click"
                | "error_click"
                | "error"
                | "failed_request"
                | "request_error"
                | "poor_vital"
              )[]
            | null;
          /** @enum {string|null} */
          state?: "pending" | "sanitized" | "indexed" | "rejected" | "erasing" | "erased" | null;
          /** @description The `nextAfter` of the page before. */
          after?: string | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Summary"][];
              /** @description Null once all were looked at. A page that took long may be short or empty, and still have one. */
              nextAfter: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.problems": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @default [] */
          recordingIds?: string[];
          /** @default [] */
          threadIds?: string[];
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Problems"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.changes": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @description Without it, from now on. */
          cursor?: string | null;
          /** @description Without it, all the caller's projects. */
          projectId?: string | null;
          limit?: number | null;
          /** @description How long to wait if there is no change. */
          waitMs?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Change"][];
              /** @description To go on from. Keep it also when there are no items, so that it does not grow old. */
              cursor: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.digest": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              recordingId: string;
              url: string;
              durationMs: number;
              totals: components["schemas"]["Totals"];
              /** @description In order of time. If not all fit, the first of each kind do. */
              problems: components["schemas"]["Problem"][];
              problemsOmitted: number;
              lastActions: components["schemas"]["Action"][];
              /** @description What the recorder says it missed. */
              coverageGaps: string[];
              coverageGapsOmitted: number;
              /** @description They have no events, so the lack of a problem in them shows nothing. */
              emptyChannels: ("activity" | "console" | "network" | "performance" | "replay" | "run")[];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.events": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          /** @enum {string|null} */
          type?: "activity" | "console" | "network" | "performance" | "replay" | "run" | null;
          fromMs?: number | null;
          toMs?: number | null;
          offset?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Event"][];
              nextOffset: number | null;
              total: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.locate": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          atMs?: number | null;
          videoTimeMs?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description The other time is null where the one that was given has no counterpart. */
            data: {
              atMs: number | null;
              videoTimeMs: number | null;
              gaps: components["schemas"]["Gap"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              recording: components["schemas"]["Recording"];
              /**
               * @default {
               *       "policyVersion": 0,
               *       "detectorVersion": 0,
               *       "counts": []
               *     }
               */
              redactions: components["schemas"]["Report"];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.export": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              recording: components["schemas"]["Recording"];
              thread: components["schemas"]["ExportedThread"];
              redactions: components["schemas"]["Report"];
              /** @description Null in session mode, and where the thread does not have the video. */
              video: components["schemas"]["Asset"] | null;
              /**
               * @description How many of the thread's images and videos are past their period. Saved frames may have been among them.
               * @default 0
               */
              expiredMedia: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.stack": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          seq: number;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description The innermost first. */
              frames: components["schemas"]["StackFrame"][];
              /** @description The place of the frame that tells where to look: the first that is not known to be a library's. */
              culprit: number | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.tracing": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          seq: number;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              traceId: string | null;
              serverRequestId: string | null;
              /** @description Null for a share link, without the project's `traceLink`, or without an id that it needs. */
              link: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.assets": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          /** @description Up to 100. */
          urls: string[];
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description An address that no release has is in neither list. */
              items: components["schemas"]["PageAsset"][];
              /** @description These did not fit in the answer. Ask for them again. */
              remainingUrls: string[];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "errors.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description Only what happened in so many days up to now counts. Without it, all that is stored does. */
          days?: number | null;
          /** @description Without it, all. */
          statuses?: ("open" | "resolved" | "returned")[] | null;
          offset?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["ErrorGroup"][];
              nextOffset: number | null;
              /** @description Where each trend begins, and how long each of its steps is. */
              trendFrom: string;
              trendStepMs: number;
              /** @description Whether only the 10,000 groups with the most people were looked at. */
              isCut: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "errors.resolve": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          errorGroup: string;
          /** @description False opens it again. */
          isResolved: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: Record<string, never>;
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "sql.query": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          query: string;
          /** @description Narrows the tables to one of the caller's projects. */
          projectId?: string | null;
          /** @description Strings, numbers, booleans or nulls, for `$1`, `$2` and so on, or for each `?`. */
          parameters?: unknown[] | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              columns: components["schemas"]["Column"][];
              /** @description An array of objects, each with every column. */
              rows: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "releases.uploadAsset": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description As in the recordings' tag `release`. */
          release: string;
          /** @description From where pages load it. Its ending tells its type. */
          url: string;
          fileBase64: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: Record<string, never>;
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "releases.uploadMap": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description As in the recordings' tag `release`. */
          release: string;
          /** @description From where pages load the script, not its map. */
          url: string;
          /** @description Without it, the one that the map states, if any. */
          debugId?: string | null;
          mapBase64: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              debugId: string | null;
              /** @description How many source files it names, and of how many it lacks the text. */
              sources: number;
              sourcesWithoutText: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "releases.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          offset?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Release"][];
              nextOffset: number | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "releases.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          release: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: Record<string, never>;
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "sessions.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @description Without it, all the caller's projects. */
          projectId?: string | null;
          subjectId?: string | null;
          /** @description The `nextAfter` of the page before. */
          after?: string | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Session"][];
              nextAfter: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "sessions.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId?: string | null;
          sessionId?: string | null;
          threadId?: string | null;
          /** @description Unless false, what a running session has sent is cut, and awaited for up to 5 seconds. */
          flush?: boolean | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              session: components["schemas"]["Session"];
              tabs: components["schemas"]["SessionTab"][];
              /** @description By their starts. */
              recordings: components["schemas"]["SessionRecording"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "sessions.flush": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          sessionId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description These will not become readable by themselves. */
              rejectedRecordings: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recorder.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              settings: components["schemas"]["RecorderSettings"];
              /** @description Of the oldest session that is left. */
              firstSegmentAt: string | null;
              sessionCount: number;
              /** @description The latest first. A count may be a few seconds behind. */
              refusals: components["schemas"]["Refusals"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recorder.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          enabled?: boolean | null;
          sampleRate?: number | null;
          errorSampleRate?: number | null;
          requireConsent?: boolean | null;
          maskInputs?: boolean | null;
          maskText?: boolean | null;
          networkBodies?: boolean | null;
          maskSelectors?: string[] | null;
          blockSelectors?: string[] | null;
          /** @description Raising this or the next needs a key of all projects. */
          segmentsPerSecond?: number | null;
          sessionsPerSecond?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              settings: components["schemas"]["RecorderSettings"];
              /** @description Of the oldest session that is left. */
              firstSegmentAt: string | null;
              sessionCount: number;
              /** @description The latest first. A count may be a few seconds behind. */
              refusals: components["schemas"]["Refusals"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.start": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          plan: {
            scenario: {
              name: string;
              goal: string;
              /** @description The page at which the agent gets the goal. */
              url: string;
              fixture: string;
              release: string;
              locale: string;
              viewport: {
                width: number;
                height: number;
              };
              /** @description The name of the network profile. */
              network: string;
              /** @enum {string} */
              criticality: "standard" | "critical";
              /**
               * @description The CSS selectors of the masked regions.
               * @default []
               */
              masks?: string[];
              /** @description Objects, in the harness's own terms. A report shows each one's `title`. */
              assertions: unknown[];
            };
            agent: {
              /** @description A comparison has a row for each. */
              id: string;
              /** @enum {string} */
              executor: "flow" | "command" | "trace" | "other";
            };
            /** @description The names of the recorders that are on. Each slows the page, so they are a comparison key. */
            capture: string[];
          };
          /** @description A UUID of the caller's choice, the same for the repeats of a scenario. */
          seriesId?: string | null;
          subjectId?: string | null;
          idempotencyKey: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description The `id` of the recording that is to be uploaded. */
              runId: string;
              threadId: string;
              goalHash: string;
              requiredRuns: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.upload": {
    parameters: {
      query?: {
        subjectId?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/octet-stream": unknown;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              recording: components["schemas"]["Summary"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.finish": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          runId: string;
          /** @description By the executor's monotonic clock, from before `runs.start` until the last file was sent. */
          runMs: number;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              run: components["schemas"]["Run"];
              assertions: components["schemas"]["AssertionResult"][];
              /** @description The exceptions and failed requests of a run that did not pass, as its digest has them. */
              problems: components["schemas"]["Problem"][];
              /** @description Of its series so far. */
              standing: components["schemas"]["Standing"];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @description Without it, all the caller's projects. */
          projectId?: string | null;
          seriesId?: string | null;
          /** @description The `nextAfter` of the page before. */
          after?: string | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Run"][];
              nextAfter: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          runId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              run: components["schemas"]["Run"];
              assertions: components["schemas"]["AssertionResult"][];
              /** @description Up to 200: those in an action's window, and then the largest. */
              shifts: components["schemas"]["Shift"][];
              manifest: components["schemas"]["Manifest2"];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.compare": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @default [] */
          runIds?: string[];
          /** @default [] */
          seriesIds?: string[];
          /** @enum {string|null} */
          by?: "series" | "release" | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              agents: components["schemas"]["Standing"][];
              /** @description What differs between the rows: any of `agent`, `release` and `series`. */
              differences: string[];
              /** @description Oldest first. */
              runs: components["schemas"]["Run"][];
              /** @description Runs of these series that were started and never uploaded. They are in no rate. */
              unfinishedRuns: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.report": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @default [] */
          runIds?: string[];
          /** @default [] */
          seriesIds?: string[];
          /** @enum {string|null} */
          by?: "series" | "release" | null;
          /** @description The address at which its readers reach this server. */
          baseUrl: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              html: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.retry": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              threadId: string;
              /** @description Set if it is of a visitor's session. */
              sessionId?: string | null;
              /** @enum {string} */
              state: "pending" | "sanitized" | "indexed" | "rejected" | "erasing" | "erased";
              /** @enum {string|null} */
              rejection?: "LOG_LOST" | "UNREADABLE" | "SANITIZER_FAILED" | "INDEXER_FAILED" | "TOO_MANY_SECRETS" | null;
              startedAt: string;
              durationMs: number;
              /** @enum {string} */
              mode: "session" | "video";
              url: string;
              privacy: components["schemas"]["Privacy"];
              coverage: components["schemas"]["Coverage"][];
              eventCount: number;
              video?: components["schemas"]["Video"] | null;
              tags: {
                [key: string]: string;
              };
              createdAt: string;
              /** @description Only in the answer of a search for something that happens in a recording. */
              hit?: components["schemas"]["Hit"] | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "index.rebuild": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          /** @description Without it, all the caller's projects. */
          projectId?: string | null;
          /** @description From the call before. */
          cursor?: string | null;
          /** @description The most recordings that this call rebuilds, or names. It also ends after a few seconds. */
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description What this call did. */
            data: {
              rebuilt: number;
              /** @description Their rows stay as they are. */
              notInLog: components["schemas"]["NotInLog"][];
              /** @description Null once all is done. */
              cursor: string | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          recordingId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          assetId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          threadId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "sessions.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          sessionId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "subjects.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description As it was given at upload. */
          subjectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description The ids of all that an erasure covers. */
            data: {
              projectId: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @description Those that would block the person's erasure. */
              holds: components["schemas"]["Hold"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "subjects.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description As it was given at upload. */
          subjectId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "projects.delete": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "erasures.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          erasureId: string;
          /** @description How long to wait for the receipt. */
          waitMs?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description All that is needed to do an erasure again. */
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              /** @description Null for the sweeper. */
              requestedBy: components["schemas"]["Actor"] | null;
              requestedAt: string;
              recordings: string[];
              threads: string[];
              /** @description These stay, without their text, because they hold another subject's evidence too. */
              clearedThreads: string[];
              assets: string[];
              archives: string[];
              packets: string[];
              /** @enum {string} */
              state: "planned" | "erasing" | "erased";
              /** @description Of a dry run: those that would block it. */
              holds: components["schemas"]["Hold"][];
              waitingFor: string | null;
              receipt: unknown;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "erasures.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId?: string | null;
          offset?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description Without their receipts. */
              items: components["schemas"]["Erasure"][];
              nextOffset: number | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "holds.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId?: string | null;
          threadId?: string | null;
          recordingId?: string | null;
          subjectId?: string | null;
          /** @description Such as a case number. */
          reason: string;
          /**
           * @description Only say how much it would cover.
           * @default false
           */
          dryRun?: boolean;
          /**
           * @description Place it even if it covers nothing yet.
           * @default false
           */
          confirmEmpty?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              reason: string;
              author: components["schemas"]["Actor"] | null;
              createdAt: string;
              covers: components["schemas"]["Covered"];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "holds.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId?: string | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Placed"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "holds.release": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          holdId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              projectId: string;
              /** @enum {string} */
              scope: "project" | "thread" | "recording" | "subject" | "asset" | "expiry";
              /** @description An id, or a subject's keyed hash. */
              target: string;
              reason: string;
              author: components["schemas"]["Actor"] | null;
              createdAt: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "retention.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              projectId: string;
              /** @description Unsanitized content, which exists only sealed. */
              raw: string;
              /** @description Recordings, diagnostic archives and packets. */
              events: string;
              media: string;
              /** @description Threads that hold no evidence. It counts from a thread's last change. */
              threads: string;
              due: components["schemas"]["Due"];
              /** @description Nothing is swept until `retention.confirm`, since a restore may have lost holds. */
              awaitsConfirmation: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "retention.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          raw?: string | null;
          events?: string | null;
          media?: string | null;
          threads?: string | null;
          /**
           * @description Only count what would be past these periods.
           * @default false
           */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              projectId: string;
              /** @description Unsanitized content, which exists only sealed. */
              raw: string;
              /** @description Recordings, diagnostic archives and packets. */
              events: string;
              media: string;
              /** @description Threads that hold no evidence. It counts from a thread's last change. */
              threads: string;
              due: components["schemas"]["Due"];
              /** @description Nothing is swept until `retention.confirm`, since a restore may have lost holds. */
              awaitsConfirmation: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "retention.sweep": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @default false */
          dryRun?: boolean;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              dryRun: boolean;
              /** @description Before the sweep. */
              due: components["schemas"]["Due"];
              erasureIds: string[];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "retention.confirm": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": Record<string, never>;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: Record<string, never>;
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "quotas.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description Null is no bound. */
            data: {
              projectId: string;
              /** @description Of recordings, images, videos and chunks of archives. A minute's worth may come at once. */
              uploadsPerMinute: number | null;
              /** @description Of their content, before compression. */
              bytesPerMinute: number | null;
              /** @description Of Parquet files, media and archives, as they are stored. */
              storageBytes: number | null;
              storedBytes: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "quotas.set": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          uploadsPerMinute?: number | null;
          bytesPerMinute?: number | null;
          storageBytes?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            /** @description Null is no bound. */
            data: {
              projectId: string;
              /** @description Of recordings, images, videos and chunks of archives. A minute's worth may come at once. */
              uploadsPerMinute: number | null;
              /** @description Of their content, before compression. */
              bytesPerMinute: number | null;
              /** @description Of Parquet files, media and archives, as they are stored. */
              storageBytes: number | null;
              storedBytes: number;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "webhooks.create": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId?: string | null;
          /**
           * @description In place of `projectId`: every project, later ones too. It needs a key of all projects.
           * @default false
           */
          allProjects?: boolean;
          url: string;
          events: ("session.ended" | "error_group.new" | "erasure.finished")[];
          /**
           * @description Without it, `slack` for a URL of Slack's, and else `json`.
           * @enum {string|null}
           */
          format?: "json" | "slack" | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              id: string;
              /** @description Null for every project. */
              projectId: string | null;
              /** @description The rest of the URL may be a secret, and is never shown. */
              origin: string;
              /** @enum {string} */
              format: "json" | "slack";
              events: ("session.ended" | "error_group.new" | "erasure.finished")[];
              author: components["schemas"]["Actor"];
              createdAt: string;
              /** @description The messages that the target has not taken yet. */
              waiting: number;
              /** @description The messages that it did not take within three days. */
              givenUp: number;
              deliveredAt: string | null;
              lastFailure: components["schemas"]["DeliveryFailure"] | null;
              /** @description Shown this once. The receiver checks signatures with it. */
              secret: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "webhooks.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": Record<string, never>;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["Webhook"][];
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "webhooks.test": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          webhookId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description Null if the target took the message. */
              failure: components["schemas"]["DeliveryFailure"] | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "webhooks.remove": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          webhookId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: Record<string, never>;
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "metrics.get": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": Record<string, never>;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              /** @description In Prometheus's text format. */
              text: string;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "audit.list": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId?: string | null;
          /** @enum {string|null} */
          action?:
            | "read"
            | "exported"
            | "approved"
            | "rejected"
            | "held"
            | "released"
            | "erased"
            | "expired"
            | "blocked"
            | "configured"
            | "edited"
            | "shared"
            | "unshared"
            | "applied"
            | "granted"
            | "revoked"
            | "confirmed"
            | null;
          actorId?: string | null;
          targetId?: string | null;
          /** @description What was done to this person and to their evidence. It needs `projectId`. */
          subjectId?: string | null;
          from?: string | null;
          to?: string | null;
          /** @description The `nextAfter` of the page before. */
          after?: number | null;
          limit?: number | null;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              items: components["schemas"]["AuditEntry"][];
              nextAfter: number | null;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.download": {
    parameters: {
      query?: never;
      header?: {
        Range?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "image/*": unknown;
          "video/webm": unknown;
        };
      };
      /** @description Success. */
      206: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "image/*": unknown;
          "video/webm": unknown;
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "recordings.trace": {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/zip": unknown;
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "runs.artifact": {
    parameters: {
      query?: {
        sha256?: string;
      };
      header?: never;
      path: {
        id: string;
        artifact: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "*/*": unknown;
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "subjects.bundle": {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        "application/json": {
          projectId: string;
          /** @description As it was given at upload. */
          subjectId: string;
        };
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/gzip": unknown;
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "threads.bundle": {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/gzip": unknown;
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  "assets.streamVideo": {
    parameters: {
      query: {
        durationMs: number;
        idempotencyKey: string;
        revision?: number;
        subjectId?: string;
        redaction?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        "video/webm": unknown;
      };
    };
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/json": {
            /** @constant */
            ok: true;
            data: {
              asset: components["schemas"]["Asset"];
              thread: components["schemas"]["Thread"];
              /** @description Whether the upload or its thread names a subject. If not, no erasure of a person finds it. */
              hasSubject: boolean;
            };
          };
        };
      };
      default: components["responses"]["Failure"];
    };
  };
  signingKey: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Success. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          "application/x-pem-file": unknown;
        };
      };
      default: components["responses"]["Failure"];
    };
  };
}
