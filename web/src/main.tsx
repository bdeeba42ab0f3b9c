import { render } from 'preact';
import { releaseOnInterruption } from './control/session.js';
import { Header } from './Header.js';
import { EnlargedPicture } from './panels/activity/Pictures.js';
import { Panels } from './panels/Panels.js';
import { SignIn } from './SignIn.js';
import { connect } from './server/connection.js';
import { connection } from './server/state.js';
import { watchSettling } from './settled.js';
import { useStore } from './store.js';
import { ignoreSecondClicks } from './ui/second-clicks.js';
import { Toast } from './ui/Toast.js';
import { Viewer } from './view/Viewer.js';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/viewer.css';
import './styles/panels.css';
import './styles/activity.css';
import './styles/routines.css';

function Workspace() {
  return (
    <>
      <Header />
      <main class="workspace">
        <Viewer />
        <Panels />
      </main>
      <EnlargedPicture />
    </>
  );
}

function App() {
  return (
    <>
      {useStore(connection) === 'locked' ? <SignIn /> : <Workspace />}
      <Toast />
    </>
  );
}

// By this title, port and all, servers keep the page from agents, and the page finds its own window. So it comes first.
const port = location.port || (location.protocol === 'https:' ? 443 : 80);
document.title = `Screen Control · ${location.hostname}:${port}`;
watchSettling();
ignoreSecondClicks();
releaseOnInterruption();
connect();
render(<App />, document.body);
