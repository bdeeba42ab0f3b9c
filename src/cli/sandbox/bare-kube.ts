import { type Command, Option } from 'commander';

const BARE = '--kube-current';

/** Commander would take the name in `create --kube job` for a context, which has to follow an `=`. */
export function keepingOperandsFromKube(command: Command): Command {
  const parse = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const operandsFrom = args.includes('--') ? args.indexOf('--') : args.length;
    return parse(args.map((arg, at) => (arg === '--kube' && at < operandsFrom ? BARE : arg)));
  };
  return command.addOption(new Option(BARE).hideHelp().implies({ kube: true }));
}
