import { render } from 'preact';
import { releaseOnInterruption } from './control/session.js';
import { Header } from './Header.js';
import { Panels } from './panels/Panels.js';
import { SignIn } from './SignIn.js';
import { connect } from './server/connection.js';
import { connection } from './server/state.js';
import { watchSettling } from './settled.js';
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

// By this title, port and all, servers keep the page from agents, and the page finds its own window. So it comes first.
const port = location.port || (location.protocol === 'https:' ? 443 : 80);
document.title = `Screen Control · ${location.hostname}:${port}`;
watchSettling();
releaseOnInterruption();
connect();
render(<App />, document.body);
