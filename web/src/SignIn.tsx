import { useState } from 'preact/hooks';
import { signIn, signInProblem } from './server/connection.js';
import { useStore } from './store.js';

/** For a browser on another computer, or of another user, to which the server does not hand its token. */
export function SignIn() {
  const [token, setToken] = useState('');
  const problem = useStore(signInProblem);
  const submit = (event: Event): void => {
    event.preventDefault();
    void signIn(token);
  };
  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <img src="/icon.svg" alt="" width="40" height="40" />
        <h1>Screen Control</h1>
        <p class="hint">
          Run <code>screen-control token</code> on the computer with the desktop, and paste what it prints. The token is
          new each time the server starts.
        </p>
        <label class="field">
          Session token
          <input
            type="password"
            autocomplete="off"
            required
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </label>
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <button type="submit" class="large accent">
          Connect
        </button>
      </form>
    </main>
  );
}
