import { render } from 'preact';
import { releaseOnInterruption } from './control/session.js';
import { Header } from './Header.js';
import { Panels } from './panels/Panels.js';
import { SignIn } from './SignIn.js';
import { connect } from './server/connection.js';
import { connection } from './server/state.js';
import { useStore } from './store.js';
import { Toast } from './ui/Toast.js';
import { Viewer } from './view/Viewer.js';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/viewer.css';
import './styles/panels.css';

function App() {
  if (useStore(connection) === 'locked') return <SignIn />;
  return (
    <>
      <Header />
      <main class="workspace">
        <Viewer />
        <Panels />
      </main>
      <Toast />
    </>
  );
}

// The page finds its own window in the desktop's list by this title.
document.title = `Screen Control · ${location.host}`;
releaseOnInterruption();
connect();
render(<App />, document.body);
