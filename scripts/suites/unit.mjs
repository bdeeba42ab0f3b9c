export default {
  quick: true,
  timeoutSeconds: 60,
  // Loading the source for each file would take longer than the tests do.
  sharesProcesses: true,
  // The macOS tests compile a stand-in for Apple's frameworks, and run the real lsof.
  packages: ['gcc', 'libc6-dev', 'lsof'],
};
